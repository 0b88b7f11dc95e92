call_all("list_sales") | map(select(.state == "open")) | "answer=\(length);"
