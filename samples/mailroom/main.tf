# The provider reads its credentials from MAILROOM_USERNAME and MAILROOM_PASSWORD.

resource "mailroom_mailbox" "support" {
  address    = "support@example.com"
  aliases    = ["help@example.com"]
  auto_reply = { subject = "We have your message", text = "Expect an answer within a day." }
  folders    = { "billing@example.com" = "Invoices" }
}

data "mailroom_mailbox" "support" {
  id = mailroom_mailbox.support.id
}

output "imap_host" {
  value = data.mailroom_mailbox.support.imap_host
}
