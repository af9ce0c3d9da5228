# `make image` builds an equivalent image without a container engine.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath \
    -ldflags="-s -w -X github.com/netbird-operator/netbird-operator/internal/version.Version=$VERSION" \
    -o /netbird-operator ./cmd/netbird-operator

FROM scratch
LABEL org.opencontainers.image.source="https://github.com/netbird-operator/netbird-operator" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /netbird-operator /
USER 65532:65532
ENTRYPOINT ["/netbird-operator"]
