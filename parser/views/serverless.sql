-- Planscope, Redshift's SYS views: for Serverless, and for a query that ran on a concurrency scaling cluster.
-- Run your query with the result cache off, then find its id with:
--   select query_id, trim(query_text) from sys_query_history where user_id > 1 order by start_time desc limit 20
with run as (
  select query_id, nullif(execution_time, 0) as query_us, start_time as submitted,
    elapsed_time, lock_wait_time, planning_time, queue_time, compile_time,
    case when trim(status) in ('failed', 'canceled') then 1 else 0 end as aborted
  from sys_query_history
  where query_id = 123456  -- PUT YOUR QUERY ID HERE
), nodes as (
  select e.query_id, e.child_query_sequence as child, e.plan_node_id as node_id, e.plan_parent_id,
    e.plan_node, e.plan_info, up.plan_node as parent_text
  from run
  join sys_query_explain e on e.query_id = run.query_id and e.plan_node_id > 0
  left join sys_query_explain up on up.query_id = e.query_id and up.child_query_sequence = e.child_query_sequence
    and up.plan_node_id = e.plan_parent_id and up.plan_node_id > 0
), details as (
  select d.*, greatest(d.spilled_block_local_disk, 0) + greatest(d.spilled_block_remote_disk, 0) as blocks,  -- of 1 MB
    datediff(microsecond, run.submitted, d.start_time) as start_us,
    datediff(microsecond, run.submitted, d.end_time) as end_us
  from run join sys_query_detail d on d.query_id = run.query_id
  where d.segment_id >= 0  -- the other rows sum up a stream or a child query
), segments as (
  -- A segment's own row has step_id -1. It can hold spills that the rows of its steps do not.
  select child_query_sequence as child, segment_id, min(start_us) as start_us, max(end_us) as end_us,
    greatest(sum(case when step_id < 0 then blocks else -blocks end), 0) as other_blocks
  from details group by child_query_sequence, segment_id
), ranked as (
  select n.child, n.node_id, d.segment_id, trim(d.step_name) as kind,
    d.input_rows, d.output_rows, d.output_bytes, d.data_skewness,
    -- Those spills go to the largest of the segment's steps that hold rows.
    d.blocks + case when row_number() over (partition by n.child, d.segment_id order by
      case when trim(d.step_name) in ('hash', 'aggregate', 'sort', 'window', 'unique', 'save') then 0
        when trim(d.step_name) = 'hashjoin' then 1 else 2 end,
      d.output_bytes desc nulls last, d.step_id desc) = 1 then g.other_blocks else 0 end as blocks,
    -- The time of a segment is split over its steps in proportion to their rows.
    max(d.duration) over (partition by n.child, d.stream_id, d.segment_id)::float8 * greatest(d.input_rows, d.output_rows, 1)
      / sum(greatest(d.input_rows, d.output_rows, 1)) over (partition by n.child, d.stream_id, d.segment_id) as share_us,
    -- Output is the first step of a table scan or Network, as later ones may count broadcast copies.
    -- Elsewhere it is the last working step with rows, such as the second half of a two-step aggregate.
    row_number() over (partition by n.child, n.node_id order by
      case when n.plan_node ~ '(Seq|Query) Scan|XN Network' then d.segment_id * 1000 + d.step_id end nulls last,
      case when d.step_name ~ 'join|nestloop|hash|aggregate|sort|unique|window|limit' then 0
        when trim(d.step_name) = 'broadcast' then 1 else 2 end,
      sign(d.output_rows) desc nulls last, d.segment_id desc, d.step_id desc) as pick
  from nodes n
  join details d on d.child_query_sequence = n.child and d.plan_node_id = n.node_id and d.step_id >= 0
  join segments g on g.child = n.child and g.segment_id = d.segment_id
), totals as (
  select child, node_id, round(sum(share_us))::bigint as time_us, sum(blocks) as blocks from ranked group by child, node_id
), listed as (
  -- The nodes; the segments that each ran in; and when segments ran.
  select 1 as part, child, node_id, null::int as segment, null::bigint as start_us, null::bigint as end_us from nodes
  union all select distinct 2, child, node_id, segment_id, null::bigint, null::bigint from ranked
  union all select 3, child, 0, segment_id, start_us, end_us from segments where end_us >= start_us
)
select run.query_id, l.child as child_query_sequence, l.node_id as plan_node_id, n.plan_parent_id,
  o.output_rows as actual_rows, case when o.output_bytes > 0 then o.output_bytes end as actual_bytes,
  case when n.plan_node like '%Seq Scan%' and o.input_rows > 0 then o.input_rows end as rows_read,
  case when o.data_skewness >= 0 then o.data_skewness end as skewness,
  t.time_us, sign(t.blocks)::int as spilled, t.blocks as spilled_mb,
  run.query_us, run.elapsed_time as elapsed_us, run.lock_wait_time as lock_us, run.planning_time as planning_us,
  run.queue_time as queue_us, run.compile_time as compile_us, run.aborted,
  l.segment, l.start_us, l.end_us, count(*) over () as result_rows,
  trim(n.plan_node) as plan_node, trim(n.plan_info) as plan_info
from listed l cross join run
left join nodes n on n.child = l.child and n.node_id = l.node_id and l.part = 1
left join totals t on t.child = n.child and t.node_id = n.node_id
left join ranked o on o.child = n.child and o.node_id = n.node_id and o.pick = 1 and o.output_rows >= 0
  and not (o.output_rows = 0 and o.kind in ('merge', 'return'))  -- these can report 0 whatever they pass on
  and not (o.kind = 'hash' and n.parent_text like '%BCAST%')     -- this would count every copy
order by l.part, l.child, l.node_id, l.segment;
