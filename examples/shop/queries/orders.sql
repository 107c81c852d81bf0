-- name: OrdersOfCustomer :many
-- params: 42
SELECT id, status, total
FROM orders
WHERE customer_id = $1
ORDER BY placed_at DESC
LIMIT 20;

-- name: OldestOpenOrders :many
SELECT id FROM orders WHERE status = 'open' ORDER BY placed_at LIMIT 100;

-- name: MarkSent :exec
UPDATE orders SET status = 'sent' WHERE id = $1;
