resource "relay_queue" "orders" {
  name           = "orders"
  retention_days = 7
}

resource "relay_subscriber" "billing" {
  queue_id = relay_queue.orders.queue_id
  name     = "billing"
  url      = "https://billing.example.com/orders"
}
