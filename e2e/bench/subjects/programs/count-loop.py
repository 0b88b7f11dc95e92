count = seen = page = 0
while True:
    page += 1
    reply = await call_tool("list_sales", {"page": page})
    count += sum(sale["state"] == "open" for sale in reply["items"])
    seen += len(reply["items"])
    if seen >= reply["total"]:
        return f"answer={count};"
