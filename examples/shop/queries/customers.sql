-- name: CustomerByEmail :one
-- params: 'ann@example.com'
SELECT id, name FROM customers WHERE email = $1;
