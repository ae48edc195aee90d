# The provider reads its key from FLAGS_API_KEY.

resource "flags_flag" "checkout" {
  name    = "new-checkout"
  enabled = true
  tags    = { team = "payments" }

  rules = [
    { attribute = "plan", values = ["beta"], percentage = 100 },
    { attribute = "country", values = ["NZ", "IE"], percentage = 12.5 },
  ]
}

data "flags_flag" "checkout" {
  name = flags_flag.checkout.name
}

output "created_by" {
  value = data.flags_flag.checkout.created_by
}
