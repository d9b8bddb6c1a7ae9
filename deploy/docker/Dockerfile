# From the project's root: docker build -f deploy/docker/Dockerfile -t throng .
FROM debian:12
COPY . /opt/throng
RUN /opt/throng/deploy/setup run \
    && cmake --install /opt/throng/build --strip \
    && rm -rf /opt/throng/build /root/.cache /var/lib/apt/lists/* \
    && useradd throng \
    && install -d -o throng /runs /keys
USER throng
WORKDIR /runs
ENTRYPOINT ["throng"]
CMD ["run", "--headless"]
