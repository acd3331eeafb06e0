-- Serac keeps Apache Iceberg tables for Trino. Start with a table of orders, partitioned by year.
CREATE SCHEMA lake.shop;

USE lake.shop;

CREATE TABLE orders WITH (partitioning = ARRAY['year(orderdate)']) AS
SELECT orderkey, orderdate, orderpriority, CAST(totalprice AS decimal(12, 2)) AS price
FROM tpch.tiny.orders
WHERE orderdate < DATE '1997-01-01';

-- Give this version a name, to come back to it later.
ALTER TABLE orders EXECUTE create_tag(tag => 'end_of_1996');

-- The shop has grown: partition new orders by month. No data is rewritten.
ALTER TABLE orders EXECUTE replace_partition_field(field => 'year(orderdate)', replacement => 'month(orderdate)');

INSERT INTO orders
SELECT orderkey, orderdate, orderpriority, totalprice
FROM tpch.tiny.orders
WHERE orderdate >= DATE '1997-01-01';

-- The table now has files in both layouts, or specs.
SELECT spec_id, partitioning, is_current, file_count, record_count FROM "orders$specs" ORDER BY spec_id;

-- A query names no partitions. Serac prunes each spec by its own layout.
SELECT date_trunc('month', orderdate) AS month, count(*) AS orders, sum(price) AS revenue
FROM orders
WHERE orderdate BETWEEN DATE '1996-11-01' AND DATE '1997-02-28'
GROUP BY 1
ORDER BY 1;

-- Rows can change, in files of either spec.
DELETE FROM orders WHERE orderpriority = '5-LOW' AND orderdate BETWEEN DATE '1996-12-01' AND DATE '1997-01-31';

-- Earlier versions stay as they were.
SELECT 'now' AS version, count(*) AS orders, max(orderdate) AS latest FROM orders
UNION ALL
SELECT 'end_of_1996', count(*), max(orderdate) FROM orders FOR VERSION AS OF 'end_of_1996'
ORDER BY latest;
