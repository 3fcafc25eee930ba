# The context is the repository's root: docker build -f docker/Dockerfile .

FROM debian:12.12-slim AS build
# Java, which ANTLR needs, fails to install without this folder, and a slim image may lack it.
RUN mkdir -p /usr/share/man/man1
WORKDIR /source
COPY . .
RUN ./run package && cmake --build build/release --target winnow_generate

# `./run package check` runs this stage's steps without Docker, and knows only these instructions.
FROM debian:12.12-slim
COPY --from=build /source/build/package/winnow_*.deb /tmp/
# The user is made before the package would make it, so that its number is the same in every image.
RUN groupadd --system --gid 547 winnow \
 && useradd --system --uid 547 --gid winnow --home-dir /var/lib/winnow --shell /usr/sbin/nologin winnow \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/winnow_*.deb \
 && apt-get clean \
 && rm -rf /tmp/winnow_*.deb /var/lib/apt/lists/*
COPY --from=build /source/build/release/bench/winnow_generate /usr/local/bin/
COPY docker/scripts/ /usr/local/bin/
RUN chmod 0755 /usr/local/bin/*

# The environment beats a file of settings, so no such file can put the rows outside the volume.
ENV WINNOW_DATA_DIR=/var/lib/winnow/data
USER 547:547
VOLUME ["/var/lib/winnow"]
EXPOSE 5477 8477
HEALTHCHECK --interval=5s --timeout=5s --start-period=5m CMD ["winnow-health.sh"]
ENTRYPOINT ["winnow"]
CMD ["serve"]
