CREATE TABLE uploads (name varchar(200) NOT NULL);
CREATE TABLE stock (sku varchar(20) PRIMARY KEY, qty int NOT NULL);
