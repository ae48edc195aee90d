# The provider reads its token from UPTIME_TOKEN.

resource "uptime_monitor" "shop" {
  name    = "Shop"
  url     = "https://shop.example.com/health"
  regions = ["eu", "us"]
  expect  = { status_code = 200, body_contains = "ok" }
  labels  = { team = "storefront" }
}

resource "uptime_monitor_alert" "on_call" {
  monitor_id     = uptime_monitor.shop.id
  email          = "on-call@example.com"
  after_failures = 3
}

data "uptime_monitor" "shop" {
  id = uptime_monitor.shop.id
}

output "interval_seconds" {
  value = data.uptime_monitor.shop.interval_seconds
}
