total = 0
for id in range(1, 31):
    total += (await call_tool("get_customer", {"id": id}))["balance"]
return f"answer={total};"
