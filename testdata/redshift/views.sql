-- Stand-ins for Redshift's system views, with invented figures. One statement is rewritten into two child queries: the
-- first fills a temporary table, and the second joins it, spills, and is skewed. A quick COPY loads shops.
create function datediff_us(a timestamp, b timestamp) returns bigint
  language sql as 'select (extract(epoch from b - a) * 1000000)::bigint';

create table sys_query_history (user_id int, query_id bigint, transaction_id bigint, database_name char(128),
  query_type char(32), status char(10), result_cache_hit boolean, start_time timestamp, end_time timestamp,
  elapsed_time bigint, queue_time bigint, execution_time bigint, compile_time bigint, planning_time bigint,
  lock_wait_time bigint, query_text char(4000));
create table sys_query_explain (userid int, query_id bigint, child_query_sequence int, plan_node_id int,
  plan_parent_id int, plan_node char(400), plan_info char(400));
create table sys_query_detail (user_id int, query_id bigint, child_query_sequence int, stream_id int, segment_id int,
  step_id int, step_name text, table_id int, table_name char(136), start_time timestamp, end_time timestamp,
  duration bigint, alert text, input_rows bigint, output_bytes bigint, output_rows bigint, data_skewness int,
  spilled_block_local_disk bigint, spilled_block_remote_disk bigint, plan_node_id int);
create table sys_load_history (query_id bigint, table_name text);
create table stl_query (userid int, query int, xid bigint, starttime timestamp, endtime timestamp, aborted int);
create table stl_explain (userid int, query int, nodeid int, parentid int, plannode char(400), info char(400));
create table stl_plan_info (userid int, query int, nodeid int, segment int, step int, locus int, plannode int,
  startupcost float8, totalcost float8, "rows" bigint, bytes bigint);
create table svl_query_report (userid int, query int, slice int, segment int, step int, start_time timestamp,
  end_time timestamp, elapsed_time bigint, "rows" bigint, bytes bigint, label char(256), is_diskbased char(1),
  workmem bigint, is_rrscan char(1), is_delayed_scan char(1), rows_pre_filter bigint);
create table stl_alert_event_log (userid int, query int, slice int, segment int, step int, pid int, xid bigint,
  event char(1024), solution char(1024), event_time timestamp);

create function second(n float8) returns timestamp
  language sql as 'select date_trunc(''hour'', localtimestamp) - interval ''2 hours'' + n * interval ''1 second''' stable;

create table node (child, id, parent, text, info) as values
  (1, 1, 0, 'XN Seq Scan on shops  (cost=0.00..400.00 rows=40000 width=16)', 'Filter: (city = ''Oslo''::text)'),
  (2, 1, 0, 'XN HashAggregate  (cost=900000.00..900000.50 rows=200 width=22)', ''),
  (2, 2, 1, '  ->  XN Hash Join DS_BCAST_INNER  (cost=500.00..800000.00 rows=48000000 width=22)',
    'Hash Cond: ("outer".shop_id = "inner".shop_id)'),
  (2, 3, 2, '        ->  XN Seq Scan on visits  (cost=0.00..480000.00 rows=48000000 width=16)', ''),
  (2, 4, 2, '        ->  XN Hash  (cost=400.00..400.00 rows=40000 width=16)', ''),
  (2, 5, 4, '              ->  XN Seq Scan on volt_tt_5f1  (cost=0.00..400.00 rows=40000 width=16)', ''),
  (2, 0, 0, '----- Tables missing statistics: visits -----', '');

create table step (child, stream, segment, step, node, label, name, tab, rows_out, began, ended) as values
  (1, 0, 0, 0, 1, 'scan', 'scan', 'shops', 40000, 5, 7),
  (1, 0, 0, 1, 0, 'insert', 'insert', 'volt_tt_5f1', 40000, 5, 7),
  (2, 0, 0, 0, 5, 'scan', 'scan', 'volt_tt_5f1', 40000, 7, 8),
  (2, 0, 0, 1, 5, 'bcast', 'broadcast', '', 40000, 7, 8),
  (2, 0, 1, 0, 4, 'scan', 'scan', '', 80000, 7, 8),
  (2, 0, 1, 1, 4, 'hash', 'hash', '', 80000, 7, 8),
  (2, 1, 2, 0, 3, 'scan', 'scan', 'visits', 48000000, 8, 44),
  (2, 1, 2, 1, 2, 'hjoin', 'hashjoin', '', 48000000, 8, 44),
  (2, 1, 2, 2, 1, 'aggr', 'aggregate', '', 800, 8, 44),
  (2, 1, 2, 3, 1, 'dist', 'distribute', '', 800, 8, 44),
  (2, 1, 3, 0, 1, 'scan', 'scan', '', 800, 8, 44),
  (2, 1, 3, 1, 1, 'aggr', 'aggregate', '', 200, 8, 44),
  (2, 2, 4, 0, 0, 'scan', 'scan', '', 200, 44, 45),
  (2, 2, 4, 1, 0, 'return', 'return', '', 200, 44, 45);

insert into sys_query_history values
  (100, 123456, 9, 'dw', 'SELECT', 'success', false, second(0), second(45), 45000000, 4000000, 40000000, 0, 1000000, 0, ''),
  (100, 123460, 10, 'dw', 'COPY', 'success', false, second(50), second(51), 1000000, 0, 1000000, 0, 0, 0, '');
insert into sys_load_history values (123460, 'shops');
insert into sys_query_explain select 100, 123456, child, id, parent, text, info from node;
insert into sys_query_detail
  select 100, 123456, child, stream, segment, step, name, length(tab), case when tab <> '' then 'dw.public.' || tab else '' end,
    second(began), second(ended), (ended - began) * 1000000,
    case when tab = 'visits' then 'Scanned a large number of deleted rows' else '' end,
    rows_out, rows_out * 16, rows_out, case when segment = 2 then 64 else 0 end, 0, 0, node from step
  union all select distinct 100, 123456, child, stream, segment, -1, '', 0, '', second(began), second(ended),
    (ended - began) * 1000000, '', 0, 0, 0, 0, case when segment = 2 then 300 else 0 end, 0, -1 from step
  union all select 100, 123456, 2, -1, -1, -1, '', 0, '', second(7), second(45), 38000000, '', 0, 0, 0, 0, 300, 0, -1
  union all select 100, 123460, 1, 0, 0, step, name, length(tab), tab, second(50), second(51), 1000000, '', 9, 90, 9, 0, 0, 0, 0
    from (values (0, 'parse', ''), (1, 'insert', 'dw.public.shops')) as load (step, name, tab);

-- The STL views number each child query: 123456 is the last one here. The third is a later statement's.
insert into stl_query values (100, 123455, 9, second(5), second(7), 0), (100, 123456, 9, second(7), second(45), 0),
  (100, 123457, 9, second(46), second(47), 0);
insert into stl_explain select 100, 123454 + child, id, parent, text, info from node
  union all select 100, 123457, 1, 0, 'XN Seq Scan on other  (cost=0.00..1.00 rows=1 width=4)', '';
insert into stl_plan_info select 100, 123454 + child, node, segment, step, 0, 104, 0, 0, 1, 1 from step where node > 0;
insert into svl_query_report
  select 100, 123454 + child, slice, segment, step, second(began), second(last), (last - began) * 1000000,
    rows_out * share, rows_out * share * 16,
    label || case when label = 'scan' then '   tbl=7 name=' || coalesce(nullif(tab, ''), 'Internal Worktable') else '' end,
    case when segment = 2 and label = 'aggr' then 't' else 'f' end, 0, 'f', 'f', case when tab <> '' then rows_out * share else 0 end
  from step, generate_series(0, 3) as slice,
    lateral (select case when segment <> 2 then 0.25 when slice = 1 then 0.7 else 0.1 end as share,
      case when segment = 2 and slice <> 1 then 14 else ended end as last) as part;
insert into stl_alert_event_log select 100, 123456, slice, 2, 0, 1, 9, 'Scanned a large number of deleted rows',
  'Run the VACUUM command to reclaim deleted space', second(9) from generate_series(0, 3) as slice;
