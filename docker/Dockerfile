# After `mvn package -DskipTests`:  docker build --tag serac --file docker/Dockerfile plugin/target
FROM busybox:1.37 AS plugin
COPY serac-*.zip /serac.zip
RUN unzip -q /serac.zip -d /unpacked && mv /unpacked/* /serac && mkdir /exchange

FROM trinodb/trino:483
COPY --from=plugin --chown=trino:trino /serac /usr/lib/trino/plugin/serac
# For fs.hadoop.enabled
RUN ln -s ../iceberg/hdfs /usr/lib/trino/plugin/serac/hdfs
# A volume that is mounted here takes this folder's owner
COPY --from=plugin --chown=trino:trino /exchange /data/exchange
