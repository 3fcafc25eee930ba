#ifdef WINNOW_MIMALLOC
#include <mimalloc.h>
#endif

#include "server/cli/command_line.h"

int main(int argc, char** argv) {
#ifdef WINNOW_MIMALLOC
  // By default freed pages go back to the system after 25 ms, so a load would fault in the memory
  // for each partition anew.
  constexpr long kKeepFreedPagesMs = 2000;
  mi_option_set(mi_option_decommit_delay, kKeepFreedPagesMs);
#endif
  return winnow::run_command_line(argc, argv);
}
