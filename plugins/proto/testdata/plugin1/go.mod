module plugin1

go 1.26
