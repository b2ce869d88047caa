# moai-server, to run the game in /game. From the repository's root:
#   docker build --file hosts/server/deploy/Dockerfile --tag moai-server .
ARG BUILDER=rust:1-bookworm
ARG BASE=debian:bookworm-slim

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --release --locked --package moai-server \
 && strip -o /moai-server target/release/moai-server \
 && mkdir /empty

FROM ${BASE}
COPY --from=build /moai-server /usr/local/bin/moai-server
# HTTPS and PostgreSQL verify certificates against these authorities, which the slim image lacks.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY LICENSE /usr/share/doc/moai-server/LICENSE
# The server can write nothing but Saved/, which holds its key. Kubernetes can tell only from a number that a user is
# not root.
WORKDIR /game
COPY --from=build --chown=10001:10001 /empty /game/Saved
USER 10001:10001
VOLUME /game/Saved
EXPOSE 27015/udp 8080/tcp

# The base image has no HTTP client, but bash can open a socket.
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ code _ <&3 && [ $code = 200 ] || exit 1"]

# With no shell in between, signals reach the server, and further arguments are appended.
ENTRYPOINT ["moai-server", "--health-port=8080", "--health-bind=0.0.0.0"]
