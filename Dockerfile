# docker build -t hookcard .
# HTTP:   docker run -p 8080:8080 -e HOOKCARD_TOKEN -v "$PWD/cards:/cards:ro" hookcard
# stdio:  docker run -i --rm -v "$PWD/cards:/cards:ro" hookcard serve

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/hookcard .
RUN mkdir /out/state

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/hookcard /hookcard
COPY --from=build --chown=65532:65532 /out/state /state
USER 65532:65532
ENV HOOKCARD_CARDS=/cards XDG_STATE_HOME=/state
EXPOSE 8080
ENTRYPOINT ["/hookcard"]
CMD ["serve", "--http", "0.0.0.0:8080"]
