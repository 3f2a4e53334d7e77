# After scripts/package, or with a release's archive in FOLDER:  podman build -t meshkiln -f Containerfile build/release
FROM docker.io/library/debian:12-slim
# MP4 and WebM need ffmpeg: --build-arg PACKAGES=ffmpeg
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then \
      apt-get update && apt-get install -y --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists/*; \
    fi
ADD meshkiln-*-linux-*.tar.gz /opt/
RUN ln -s /opt/meshkiln-*/bin/* /usr/local/bin/
WORKDIR /work
ENTRYPOINT ["meshkiln"]
