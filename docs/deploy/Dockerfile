# From the top of the repository: docker build -f docs/deploy/Dockerfile -t brickpong .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock README.md ./
COPY crates crates
COPY web web
RUN cargo build --release --locked -p brickpong

FROM debian:bookworm-slim
# For the certificate authority, and for a PostgreSQL that is reached over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/brickpong /usr/local/bin/
RUN install -d -o 10001 -g 10001 /data
USER 10001:10001
VOLUME /data
ENV BRICKPONG_LISTEN=0.0.0.0:8080 BRICKPONG_DATABASE=sqlite:/data/brickpong.db
EXPOSE 8080/tcp 8080/udp
# No shell stands between the server and SIGTERM.
ENTRYPOINT ["brickpong"]
CMD ["serve"]
