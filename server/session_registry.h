#pragma once

#include "server/session/session.h"
