# A cluster for trying Serac: nobody has to log in, so its ports are on loopback only. See docs/deployment.md.
name: serac

x-keys: &keys
  AWS_REGION: us-east-1
  AWS_ACCESS_KEY_ID: serac
  AWS_SECRET_ACCESS_KEY: not-a-secret

x-trino: &trino
  build:
    context: ../plugin/target
    dockerfile: ../../docker/Dockerfile
  mem_limit: 4g
  environment:
    <<: *keys
    REST_CATALOG_URI: http://catalog:8181
    S3_ENDPOINT: http://store:8333
    EXCHANGE_DIRECTORY: /data/exchange
  depends_on:
    catalog:
      condition: service_healthy

services:
  coordinator:
    <<: *trino
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ./etc/coordinator.properties:/etc/trino/config.properties:ro
      - &catalogs ./etc/catalog:/etc/trino/catalog:ro
      - &exchange-manager ./etc/exchange-manager.properties:/etc/trino/exchange-manager.properties:ro
      - &exchange exchange:/data/exchange

  worker:
    <<: *trino
    deploy:
      replicas: 2
    volumes:
      - ./etc/worker.properties:/etc/trino/config.properties:ro
      - *catalogs
      - *exchange-manager
      - *exchange

  catalog:
    image: apache/iceberg-rest-fixture:1.10.1
    environment:
      <<: *keys
      CATALOG_URI: jdbc:sqlite:/home/iceberg/catalog.db
      CATALOG_JDBC_SCHEMA__VERSION: V1
      CATALOG_WAREHOUSE: s3://lake/
      CATALOG_IO__IMPL: org.apache.iceberg.aws.s3.S3FileIO
      CATALOG_S3_ENDPOINT: http://store:8333
      CATALOG_S3_PATH__STYLE__ACCESS: "true"
    ports:
      - 127.0.0.1:8181:8181
    volumes:
      - catalog:/home/iceberg
    depends_on:
      bucket:
        condition: service_completed_successfully

  store:
    image: chrislusf/seaweedfs:4.18
    command: mini -dir=/data
    environment: *keys
    ports:
      - 127.0.0.1:8333:8333
    volumes:
      - store:/data

  # Creates the bucket; the refusal on a later start does no harm
  bucket:
    image: curlimages/curl:8.11.1
    command: --silent --retry 30 --retry-delay 1 --retry-all-errors --aws-sigv4 aws:amz:us-east-1:s3 --user serac:not-a-secret --request PUT http://store:8333/lake
    depends_on:
      - store

volumes:
  catalog:
  exchange:
  store:
