call("get_customer"; [range(1; 31) | {id: .}]) | map(.balance) | "answer=\(add);"
