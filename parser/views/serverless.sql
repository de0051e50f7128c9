-- Planscope, Redshift's SYS views: for Serverless, and for a query that ran on a concurrency scaling cluster.
-- Run your query with the result cache off, then find its id with:
--   select query_id, trim(query_text) from sys_query_history where user_id > 1 order by start_time desc limit 20
with run as (
  select * from sys_query_history
  where query_id = 123456  -- PUT YOUR QUERY ID HERE
), nodes as (
  select e.* from run join sys_query_explain e on e.query_id = run.query_id
), details as (
  select d.*, nullif(d.plan_node_id, 0) as node_id
  from run join sys_query_detail d on d.query_id = run.query_id
  where d.segment_id >= 0  -- the other rows sum up a stream or a child query
)
select run.query_id, coalesce(n.child_query_sequence, d.child_query_sequence) as child_query_sequence,
  n.plan_node_id, n.plan_parent_id, d.stream_id, d.segment_id, d.step_id, trim(d.step_name) as step_name,
  trim(d.table_name) as table_name, d.duration,
  datediff(microsecond, run.start_time, d.start_time) as start_us, datediff(microsecond, run.start_time, d.end_time) as end_us,
  d.input_rows, d.output_rows, d.output_bytes, d.data_skewness, d.spilled_block_local_disk, d.spilled_block_remote_disk,
  trim(d.alert) as alert, trim(run.database_name) as database_name, trim(run.status) as status,
  run.execution_time, run.elapsed_time, run.lock_wait_time, run.planning_time, run.queue_time, run.compile_time,
  count(*) over () as result_rows, trim(n.plan_node) as plan_node, trim(n.plan_info) as plan_info
from nodes n full join details d on d.child_query_sequence = n.child_query_sequence and d.node_id = n.plan_node_id
cross join run
order by 2, n.plan_node_id, d.segment_id, d.step_id;
