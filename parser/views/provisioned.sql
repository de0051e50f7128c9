-- Planscope, provisioned Redshift. Run your query with the result cache off, then find its id with:
--   select query, trim(querytxt) from stl_query where userid > 1 order by starttime desc limit 20
-- A query that ran on a concurrency scaling cluster (concurrency_scaling_status = 1 there) gives no rows,
-- since STL views hold only the main cluster's queries. Use Planscope's query of the SYS views for it.
with run as (
  select q.query, q.xid, coalesce(h.start_time, q.starttime) as submitted, h.end_time as ended,
    coalesce(nullif(h.execution_time, 0), datediff(microsecond, q.starttime, q.endtime)) as execution_time,
    h.elapsed_time, h.lock_wait_time, h.planning_time, h.queue_time, h.compile_time
  from stl_query q
  -- SYS views have ids of their own. This finds the statement that the query is part of.
  left join sys_query_history h on h.transaction_id = q.xid and q.starttime between h.start_time and h.end_time
  where q.query = 123456  -- PUT YOUR QUERY ID HERE
  order by h.start_time desc limit 1
), children as (
  -- Redshift may have rewritten the statement into several queries.
  select c.query, c.aborted, row_number() over (order by c.starttime, c.query) as child
  from run join stl_query c on c.xid = run.xid
  where (c.query = run.query or c.starttime between run.submitted and run.ended)
    and c.query in (select query from stl_explain)
), report as (
  select c.child, r.*, datediff(microsecond, run.submitted, r.start_time) as start_us,
    datediff(microsecond, run.submitted, r.end_time) as end_us,
    max(r.elapsed_time) over (partition by r.query, r.segment) * 20 >= run.execution_time as is_long
  from children c join svl_query_report r on r.query = c.query cross join run
), details as (
  -- Each step; each slice of the long segments; and the alerts. As in the views, -1 stands for none.
  select 1 as part, r.child, coalesce(min(i.nodeid), -1) as nodeid, r.segment, r.step, -1 as slice,
    max(trim(r.label)) as step_name, max(r.elapsed_time) as duration, min(r.start_us) as start_us, max(r.end_us) as end_us,
    sum(r."rows") as output_rows, sum(r.bytes) as output_bytes, sum(r.rows_pre_filter) as input_rows,
    sum(case when r.slice < 6400 then 1 else 0 end) as slices,  -- higher numbers are the leader
    max(case when r.slice < 6400 then r."rows" end) as max_slice_rows,
    max(case when r.is_diskbased = 't' then 1 else 0 end) as is_diskbased, ''::varchar as event
  from report r
  left join (select query, segment, step, min(nodeid) as nodeid from stl_plan_info
    where query in (select query from children) and nodeid > 0 group by query, segment, step
  ) i on i.query = r.query and i.segment = r.segment and i.step = r.step
  group by r.child, r.segment, r.step
  union all select 3, child, -1, segment, -1, slice, '', -1, start_us, end_us, "rows", -1, -1, -1, -1, -1, ''
  from report where step = 0 and slice < 6400 and is_long
  union all select distinct 2, c.child, -1, a.segment, a.step, -1, '', -1, -1, -1, -1, -1, -1, -1, -1, -1,
    trim(split_part(a.event, ':', 1))
  from children c join stl_alert_event_log a on a.query = c.query
), nodes as (
  select c.child, e.nodeid, e.parentid, trim(e.plannode) as plannode, trim(e.info) as info
  from children c join stl_explain e on e.query = c.query
)
select run.query, coalesce(n.child, d.child) as child_query_sequence, n.nodeid, n.parentid,
  d.segment as segment_id, d.step as step_id, d.slice, d.step_name, d.duration, d.start_us, d.end_us,
  d.output_rows, d.output_bytes, d.input_rows, d.slices, d.max_slice_rows, d.is_diskbased, d.event,
  run.execution_time, run.elapsed_time, run.lock_wait_time, run.planning_time, run.queue_time, run.compile_time,
  (select max(aborted) from children) as aborted, count(*) over () as result_rows, n.plannode, n.info
from nodes n full join details d on d.child = n.child and d.nodeid = n.nodeid cross join run
order by coalesce(d.part, 1), 2, n.nodeid, d.segment, d.step, d.slice;
