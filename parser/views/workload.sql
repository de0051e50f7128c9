-- Planscope, many queries from Redshift's SYS views, provisioned or Serverless. Save the result as CSV with its header.
-- A superuser sees everyone's queries, and other users only their own.
with period as (
  select * from sys_query_history
  where user_id > 1 and trim(status) = 'success' and not result_cache_hit
    and trim(query_type) in ('SELECT', 'INSERT', 'UPDATE', 'DELETE', 'CTAS', 'COPY')
    and start_time > dateadd(day, -1, getdate())  -- THE PERIOD
), runs as (
  select * from period order by elapsed_time desc limit 2000
), nodes as (
  select e.* from runs join sys_query_explain e on e.query_id = runs.query_id
), targets as (
  -- Every table that was written in the period, since loads are often too quick to be among the runs.
  select trim(d.table_name) as table_name from period p join sys_query_detail d on d.query_id = p.query_id
  where trim(d.step_name) in ('insert', 'delete') and d.table_id > 0
  union select trim(l.table_name) from period p join sys_load_history l on l.query_id = p.query_id
), details as (
  select d.query_id, d.child_query_sequence as child, nullif(d.plan_node_id, 0) as node_id, d.stream_id, d.segment_id,
    d.step_id, trim(d.step_name) as step_name, trim(d.table_name) as table_name, d.duration, d.input_rows, d.output_rows,
    d.output_bytes, d.data_skewness, d.spilled_block_local_disk, d.spilled_block_remote_disk, trim(d.alert) as alert,
    row_number() over (partition by d.query_id, d.child_query_sequence, d.plan_node_id order by d.segment_id, d.step_id) as place
  from runs join sys_query_detail d on d.query_id = runs.query_id
  where d.segment_id >= 0 and (d.step_id >= 0 or d.spilled_block_local_disk > 0 or d.spilled_block_remote_disk > 0)
  -- The targets go with the first query that has a plan. As in the views, -1 stands for none.
  union all select (select min(query_id) from nodes), -1, -1, -1, -1, -1, 'insert', table_name, -1, -1, -1, -1, -1, -1, -1, '', 1
  from targets
)
select r.query_id, coalesce(n.child_query_sequence, d.child) as child_query_sequence, n.plan_node_id, n.plan_parent_id,
  d.stream_id, d.segment_id, d.step_id, d.step_name, d.table_name, d.duration, d.input_rows, d.output_rows, d.output_bytes,
  d.data_skewness, d.spilled_block_local_disk, d.spilled_block_remote_disk, d.alert,
  trim(r.database_name) as database_name, trim(r.query_type) as query_type,
  r.execution_time, r.elapsed_time, r.planning_time, r.queue_time,
  -- A node's text goes with its first step only.
  case when coalesce(d.place, 1) = 1 then trim(n.plan_node) end as plan_node,
  case when coalesce(d.place, 1) = 1 then trim(n.plan_info) end as plan_info
from nodes n full join details d on d.query_id = n.query_id and d.child = n.child_query_sequence and d.node_id = n.plan_node_id
join runs r on r.query_id = coalesce(n.query_id, d.query_id)
order by 1, 2, n.plan_node_id, d.segment_id, d.step_id;
