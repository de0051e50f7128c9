-- Planscope, provisioned Redshift. Run your query with the result cache off, then find its id with:
--   select query, trim(querytxt) from stl_query where userid > 1 order by starttime desc limit 20
-- A query that ran on a concurrency scaling cluster (concurrency_scaling_status = 1 there) gives no rows,
-- since STL views hold only the main cluster's queries. Use Planscope's query of the SYS views for it.
with run as (
  select q.query, q.aborted, coalesce(h.start_time, q.starttime) as submitted,
    coalesce(nullif(h.execution_time, 0), datediff(microsecond, q.starttime, q.endtime)) as query_us,
    h.elapsed_time, h.lock_wait_time, h.planning_time, h.queue_time, h.compile_time
  from stl_query q
  -- SYS views have ids of their own. This finds the statement that the query is part of.
  left join sys_query_history h on h.transaction_id = q.xid and q.starttime between h.start_time and h.end_time
  where q.query = 123456  -- PUT YOUR QUERY ID HERE
  order by h.start_time desc limit 1
), nodes as (
  select e.query, e.nodeid, e.parentid, e.plannode, e.info, up.plannode as parent_text
  from run
  join stl_explain e on e.query = run.query and e.nodeid > 0
  left join stl_explain up on up.query = e.query and up.nodeid = e.parentid and up.nodeid > 0
), steps as (
  select r.segment, r.step, max(split_part(trim(r.label), ' ', 1)) as kind, max(r.elapsed_time) as slowest_us,
    sum(r."rows") as out_rows, sum(r.bytes) as out_bytes, sum(r.rows_pre_filter) as in_rows,
    count(distinct case when r.slice < 6400 then r.slice end) as slices,  -- higher numbers are the leader
    max(case when r.slice < 6400 then r."rows" end) as max_slice_rows,
    max(case when r.is_diskbased = 't' then 1 else 0 end) as spilled
  from run join svl_query_report r on r.query = run.query
  group by r.segment, r.step
), ranked as (
  select n.nodeid, s.*,
    -- The time of a segment (its slowest slice) is split over its steps in proportion to their rows.
    max(s.slowest_us) over (partition by s.segment)::float8 * greatest(s.in_rows, s.out_rows, 1)
      / sum(greatest(s.in_rows, s.out_rows, 1)) over (partition by s.segment) as share_us,
    -- Output is the first step of a table scan or Network, as later ones may count broadcast copies.
    -- Elsewhere it is the last working step with rows, such as the second half of a two-step aggregate.
    row_number() over (partition by n.nodeid order by
      case when n.plannode ~ '(Seq|Query) Scan|XN Network' then s.segment * 1000 + s.step end nulls last,
      case when s.kind ~ 'join|nloop|hash|aggr|sort|unique|window|limit' then 0 when s.kind = 'bcast' then 1 else 2 end,
      sign(s.out_rows) desc, s.segment desc, s.step desc) as pick
  from nodes n
  join stl_plan_info i on i.query = n.query and i.nodeid = n.nodeid
  join steps s on s.segment = i.segment and s.step = i.step
), totals as (
  select nodeid, round(sum(share_us))::bigint as time_us, max(spilled) as spilled from ranked group by nodeid
), slice_times as (
  select r.segment, r.slice, max(case when r.step = 0 then r."rows" end) as slice_rows,
    min(datediff(microsecond, run.submitted, r.start_time)) as start_us,
    max(datediff(microsecond, run.submitted, r.end_time)) as end_us
  from run join svl_query_report r on r.query = run.query
  group by r.segment, r.slice
), segment_times as (
  select segment, min(start_us) as start_us, max(end_us) as end_us from slice_times group by segment
), listed as (
  -- The nodes; the segments that each ran in; when segments ran; and when the long ones' slices did.
  select 1 as part, nodeid, null::int as segment, null::int as slice,
    null::bigint as start_us, null::bigint as end_us, null::bigint as slice_rows from nodes
  union all select distinct 2, nodeid, segment, null::int, null::bigint, null::bigint, null::bigint from ranked
  union all select 3, 0, segment, null::int, start_us, end_us, null::bigint from segment_times
  union all select 4, 0, s.segment, s.slice, s.start_us, s.end_us, s.slice_rows
    from slice_times s join segment_times g on g.segment = s.segment cross join run
    where s.slice < 6400 and (g.end_us - g.start_us) * 20 >= run.query_us
)
select run.query, l.nodeid, n.parentid, o.out_rows as actual_rows,
  case when o.out_bytes > 0 then o.out_bytes end as actual_bytes, case when o.in_rows > 0 then o.in_rows end as rows_read,
  nullif(o.slices, 0) as slices, o.max_slice_rows, t.time_us, t.spilled,
  run.query_us, run.elapsed_time as elapsed_us, run.lock_wait_time as lock_us, run.planning_time as planning_us,
  run.queue_time as queue_us, run.compile_time as compile_us, run.aborted,
  l.segment, l.slice, l.start_us, l.end_us, l.slice_rows, count(*) over () as result_rows,
  trim(n.plannode) as plannode, trim(n.info) as info
from listed l cross join run
left join nodes n on n.nodeid = l.nodeid and l.part = 1
left join totals t on t.nodeid = n.nodeid
left join ranked o on o.nodeid = n.nodeid and o.pick = 1 and o.out_rows >= 0
  and not (o.out_rows = 0 and o.kind in ('merge', 'return'))  -- these can report 0 whatever they pass on
  and not (o.kind = 'hash' and n.parent_text like '%BCAST%')  -- this would count every copy
order by l.part, l.nodeid, l.segment, l.slice;
