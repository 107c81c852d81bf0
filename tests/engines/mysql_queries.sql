-- Model-written statements, one to a line.
select * from orders where status='paid'
select * from orders where id=7
select * from orders where id=-1
select count(*) from orders
select max(placed) from orders
select * from orders limit 5
select * from orders order by placed limit 5
select * from orders order by total desc limit 5 offset 10
select c.name,o.total from customer c join orders o on o.customer_id=c.id where c.city='city3' and o.status='paid'
select * from region r, customer c
select * from region r join customer c on c.score>r.id+c.id
select * from region r left join customer c on c.city>r.name
select * from customer c join orders o on o.total=c.id+0.5
select * from region r join customer c on c.name=r.name join part p on p.v=c.id
select /*+ no_bnl(r,p) */ * from region r, part p
select r.name,sum(o.total) t from region r join customer c on c.region_id=r.id join orders o on o.customer_id=c.id group by r.name order by t desc limit 3
select customer_id,count(*) from orders group by customer_id with rollup
select distinct region_id from customer
select c.id,(select sum(total) from orders o where o.customer_id=c.id) from customer c where c.id<100
select * from customer c where score>(select avg(total) from orders o where o.customer_id=c.id)
select * from customer where score>(select avg(total) from orders)
select * from customer where id in (select total from orders where status='new')
select * from customer c where not exists (select 1 from orders o where o.customer_id=c.id and o.status='new')
select * from customer where score not in (select v from part)
select id from customer where id<50 union select id from orders where id<70
select * from (select total,count(*) n from orders group by total) x, region r
select id from customer union all select id from orders
select id from customer intersect select customer_id from orders except select id from region
with t as (select customer_id c,sum(total) s from orders group by 1) select * from t a join t b on a.c=b.c+1
with recursive s(n) as (select 1 union all select n+1 from s where n<10) select * from s
select * from region r, lateral (select count(*) n from customer c where c.region_id=r.id) x
select id,rank() over (partition by customer_id order by total) from orders
select * from orders where customer_id=5 or placed='2020-02-02'
select * from orders where match(note) against('word7')
select * from orders where placed between '2020-02-01' and '2020-02-10' and dayofweek(placed)=2
select /*+ bka(o) */ * from customer c join orders o on o.customer_id=c.id where c.city='city3'
select * from json_table('[1,2]','$[*]' columns(a int path '$')) j
select * from part where id=3
select * from nostats a join nostats b on a.v=b.v where a.id<3
select * from `odd (name) -> x` where s='it''s (cost=1 rows=2)' or s='two\nlines'
select 1
select * from region r where r.id+0<0 and exists (select 1 from customer c where c.score=r.id)
insert into part select id,score from customer
insert into region values (99,'z')
update orders set status='x' where total>5
delete from orders where placed<'2020-01-05'
update orders o join customer c on c.id=o.customer_id set o.status='x' where c.city='city1'
delete o from orders o join customer c on c.id=o.customer_id where c.city='city1'
select * from orders a, orders b, item i
select * from orders where note = 'a "quoted} secret' or note = 'back\\' or note = 'secret; two'
select * from orders where note = 'it\'s a secret' and status = "double secret"
select * from orders where note = 'secret\\'
delete from item
update orders set status='x' limit 10
delete from orders order by id limit 10
select * from (select customer_id, count(*) n from orders group by 1) d join customer c on c.id = d.customer_id where d.n > (select count(*) from region)
select * from customer c where exists (select 1 from orders o where o.total = c.score) or c.id < 5
select * from customer where id in (select id from orders where total < 3 union select id from region)
select (select max(total) from orders o where o.status = r.name), (select count(*) from item) from region r order by name
select distinct status from orders order by status
select * from customer c left join orders o on o.customer_id = c.id and o.status = 'new' where o.id is null
(select id from customer order by name limit 3) union all (select id from orders order by total limit 3) order by id
select status, count(*) from orders group by status having count(*) > (select count(*) from region)
select * from customer c join orders o on o.id between c.id and c.score where c.id < 20
