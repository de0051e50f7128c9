-- Planscope, many queries from Redshift's SYS views, provisioned or Serverless. Save the result as CSV with its header.
-- A superuser sees everyone's queries, and other users only their own.
with runs as (
  select query_id, nullif(execution_time, 0) as query_us, elapsed_time, planning_time, queue_time
  from sys_query_history
  where user_id > 1 and trim(status) = 'success' and not result_cache_hit
    and trim(query_type) in ('SELECT', 'INSERT', 'UPDATE', 'DELETE', 'CTAS')
    and start_time > dateadd(day, -1, getdate())  -- THE PERIOD
  order by elapsed_time desc limit 2000
), nodes as (
  select e.query_id, e.child_query_sequence as child, e.plan_node_id as node_id, e.plan_parent_id,
    e.plan_node, e.plan_info, up.plan_node as parent_text
  from runs
  join sys_query_explain e on e.query_id = runs.query_id and e.plan_node_id > 0
  left join sys_query_explain up on up.query_id = e.query_id and up.child_query_sequence = e.child_query_sequence
    and up.plan_node_id = e.plan_parent_id and up.plan_node_id > 0
), steps as (
  select n.query_id, n.child, n.node_id, trim(d.step_name) as kind, d.input_rows, d.output_rows, d.output_bytes,
    d.data_skewness, greatest(d.spilled_block_local_disk, 0) + greatest(d.spilled_block_remote_disk, 0) as blocks,
    -- The time of a segment is split over its steps in proportion to their rows.
    max(d.duration) over (partition by n.query_id, n.child, d.segment_id)::float8 * greatest(d.input_rows, d.output_rows, 1)
      / sum(greatest(d.input_rows, d.output_rows, 1)) over (partition by n.query_id, n.child, d.segment_id) as share_us,
    -- Output is the first step of a table scan or Network, and elsewhere the last working step with rows.
    row_number() over (partition by n.query_id, n.child, n.node_id order by
      case when n.plan_node ~ '(Seq|Query) Scan|XN Network' then d.segment_id * 1000 + d.step_id end nulls last,
      case when d.step_name ~ 'join|nestloop|hash|aggregate|sort|unique|window|limit' then 0
        when trim(d.step_name) = 'broadcast' then 1 else 2 end,
      sign(d.output_rows) desc nulls last, d.segment_id desc, d.step_id desc) as pick
  from nodes n
  join sys_query_detail d on d.query_id = n.query_id and d.child_query_sequence = n.child
    and d.plan_node_id = n.node_id and d.segment_id >= 0 and d.step_id >= 0
), totals as (
  select query_id, child, node_id, round(sum(share_us))::bigint as time_us, sum(blocks) as blocks
  from steps group by query_id, child, node_id
)
select n.query_id, n.child as child_query_sequence, n.node_id as plan_node_id, n.plan_parent_id,
  o.output_rows as actual_rows, case when o.output_bytes > 0 then o.output_bytes end as actual_bytes,
  case when n.plan_node like '%Seq Scan%' and o.input_rows > 0 then o.input_rows end as rows_read,
  case when o.data_skewness >= 0 then o.data_skewness end as skewness,
  t.time_us, sign(t.blocks)::int as spilled, t.blocks as spilled_mb,
  -- A query's times go with its last child query only, so that they count once.
  case when n.child = max(n.child) over (partition by n.query_id) then r.query_us end as query_us,
  case when n.child = max(n.child) over (partition by n.query_id) then r.elapsed_time end as elapsed_us,
  case when n.child = max(n.child) over (partition by n.query_id) then r.planning_time end as planning_us,
  case when n.child = max(n.child) over (partition by n.query_id) then r.queue_time end as queue_us,
  trim(n.plan_node) as plan_node, trim(n.plan_info) as plan_info
from nodes n
join runs r on r.query_id = n.query_id
left join totals t on t.query_id = n.query_id and t.child = n.child and t.node_id = n.node_id
left join steps o on o.query_id = n.query_id and o.child = n.child and o.node_id = n.node_id and o.pick = 1
  and o.output_rows >= 0
  and not (o.output_rows = 0 and o.kind in ('merge', 'return'))  -- these can report 0 whatever they pass on
  and not (o.kind = 'hash' and n.parent_text like '%BCAST%')     -- this would count every copy
order by n.query_id, n.child, n.node_id;
