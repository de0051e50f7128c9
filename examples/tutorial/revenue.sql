-- Each store's revenue in March
SELECT store_id,
       sum(amount) AS revenue
FROM sales
WHERE to_char(sale_date, 'YYYY-MM') = '2024-03'
GROUP BY store_id
ORDER BY revenue DESC;
