# A cluster with a container for each service. See docs/clusters.md.
name: throng

x-throng: &throng
  image: throng
  volumes: ["keys:/keys:ro"]
  restart: on-failure:10
  depends_on:
    keys: {condition: service_completed_successfully}

services:
  keys:
    image: throng
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
    entrypoint: [sh, -c, "test -e /keys/controller.key || throng keys /keys"]
    volumes: ["keys:/keys"]
  controller:
    <<: *throng
    command: >-
      serve controller ${RUN_OPTIONS:---town 6 --people 5000}
      --listen tcp://0.0.0.0:7400 --keys /keys --out /runs/${RUN_NAME:-town} --or-resume
    volumes: ["keys:/keys:ro", "runs:/runs"]
    ports: ["7400:7400"]
  city:
    <<: *throng
    command: serve city --connect tcp://controller:7400 --key /keys/service.key
  world:
    <<: *throng
    command: serve world --connect tcp://controller:7400 --key /keys/service.key
  rbbs:
    <<: *throng
    command: serve rbbs --connect tcp://controller:7400 --key /keys/service.key

volumes:
  keys:
  runs:
