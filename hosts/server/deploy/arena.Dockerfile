# A game on top of the moai-server image. From the repository's root:
#   moai-host package --server examples/arena
#   docker build --file hosts/server/deploy/arena.Dockerfile --tag arena:1 examples/arena/dist/arena-server
ARG SERVER=moai-server
FROM ${SERVER}
COPY --chmod=644 *.pak /game/game.pak
ENTRYPOINT ["moai-server", "--health-port=8080", "--health-bind=0.0.0.0", "--dir=/game", "/game/game.pak"]
