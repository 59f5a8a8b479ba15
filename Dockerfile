# CI does not build this image. docs/deployment.md says how to run it.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY .cargo .cargo
COPY crates crates
RUN cargo build --release --locked --bin atodds

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --home-dir /data atodds
COPY --from=build /source/target/release/atodds /usr/local/bin/atodds
USER atodds
WORKDIR /data
# The models are downloaded here on the first start.
VOLUME /data
ENV ATODDS_DB=/data/store.db ATODDS_LISTEN=0.0.0.0:7477
EXPOSE 7477
HEALTHCHECK --start-period=10m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7477/v1/health"]
ENTRYPOINT ["atodds"]
CMD ["serve"]
