CREATE TABLE depots (depot_id int, city text, zone text) DISTRIBUTED BY (depot_id);
CREATE TABLE tariffs (tariff_id int, rate int) DISTRIBUTED BY (tariff_id);
CREATE TABLE shippers (shipper_id int, name varchar(30), segment text) DISTRIBUTED BY (name);
CREATE TABLE parcels (region int, parcel_no int, shipper_id int, depot_id int, tariff_id int, grams int, sent date) DISTRIBUTED BY (shipper_id);
CREATE TABLE scans (scan_id int, parcel_no int, region int, van_id int, kind text, day date) DISTRIBUTED BY (scan_id)
  PARTITION BY RANGE (day) (START (date '2025-01-01') END (date '2025-04-01') EVERY (interval '1 month'));
CREATE TABLE claims (claim_id int, region int, parcel_no int, amount int) DISTRIBUTED RANDOMLY;
CREATE TABLE invoices (invoice_id int PRIMARY KEY, shipper_id int, total int) DISTRIBUTED BY (invoice_id);
CREATE TABLE invoice_lines (line_id int, invoice_id int, amount int) DISTRIBUTED BY (line_id);
CREATE TABLE pings (ping_id int, van_id int, trip_id int, speed int) DISTRIBUTED RANDOMLY;
CREATE TABLE parcel_totals (region int, parcel_no int, scans int) DISTRIBUTED RANDOMLY;
