"""Services as documents name them, with the packages through which code talks to them."""

import re
from functools import lru_cache
from itertools import pairwise

from specloom.code.packages import name_parts
from specloom.text import regex

HTTP = "HTTP"
SQL = "SQL"
DATABASES = frozenset({SQL, "PostgreSQL", "MySQL", "SQLite", "SQL Server", "MongoDB", "Cassandra"})
_SQL_WORDS = "postgresql postgres mysql mariadb sqlite sqlserver oracle cockroachdb aurora rds supabase database"
_AWS = "aws amazon s3 sqs sns ses dynamodb kinesis lambda eventbridge cognito"
_GOOGLE = "google gcp gcs bigquery pubsub firestore"

# A product: (other words for it in a document, words in a package's name, whole names of packages).
_PRODUCTS = {
    "PostgreSQL": ("postgres aurora rds supabase", "psycopg psycopg2 asyncpg pgx npgsql postgres", "pg pg8000 pq"),
    "MySQL": ("mariadb aurora rds", "pymysql mysql2 mysqldb aiomysql mysqlconnector mariadb", ""),
    "SQLite": ("", "sqlite3 aiosqlite rusqlite", ""),
    "SQL Server": ("mssql", "mssql pymssql sqlclient", "tedious"),
    "MongoDB": ("mongo documentdb", "mongo pymongo mongoose", "motor"),
    "Redis": ("valkey elasticache", "ioredis aioredis jedis lettuce redigo valkey", "bullmq"),
    "Memcached": ("elasticache", "memcache pymemcache gomemcache", ""),
    "Cassandra": ("scylladb", "gocql datastax", ""),
    "Elasticsearch": ("opensearch elastic", "opensearch opensearchpy", ""),
    "Kafka": ("msk redpanda", "kafkajs aiokafka rdkafka sarama", ""),
    "RabbitMQ": ("amqp", "amqp amqplib amqp091 pika kombu", "lapin"),
    "NATS": ("", "", ""),
    "MQTT": ("mosquitto", "paho", ""),
    "Celery": ("", "", ""),
    "AWS": (_AWS, "boto3 botocore aioboto3 awssdk amazonaws amazon", ""),
    "Google Cloud": (_GOOGLE, "googlecloud cloudgoogle googleapis googleapiclient", ""),
    "Azure": ("cosmos", "", ""),
    "Firebase": ("fcm firestore", "fcm pyfcm firebaseadmin", ""),
    "SMTP": ("email mail", "smtplib aiosmtplib nodemailer mailkit lettre", ""),
    "gRPC": ("", "", "tonic"),
    **dict.fromkeys(("Stripe", "PayPal", "Adyen", "Braintree", "SendGrid", "Mailgun", "Twilio", "Slack"), ("", "", "")),
    **dict.fromkeys(("Sentry", "Datadog", "Auth0", "Okta", "Keycloak", "OpenAI", "Anthropic", "Algolia"), ("", "", "")),
    SQL: (
        _SQL_WORDS,
        "sqlalchemy sqlmodel peewee prisma typeorm sequelize knex drizzle gorm sqlx diesel hibernate jooq jdbc "
        "entityframeworkcore dapper databasesql javasql javaxsql jakartapersistence djangodb",
        "",
    ),
    HTTP: (
        "https api rest graphql webhook",
        "httpx aiohttp urllib3 axios undici superagent reqwest resty okhttp3 retrofit2 restsharp nodefetch "
        "urllibrequest httpclient",
        "requests got ky ureq",
    ),
}
_SYSTEM_ACCESS = regex(
    r"(?:node:)?(?:socket|subprocess|http|https|net|fs|child_process|os/exec|net/http|std::(?:net|fs|process)"
    r"|java\.net\.(?:http|Socket|HttpURLConnection)|System\.(?:Net|Data))(?:$|::|\.[A-Z]|/promises)"
)
_WEB_FRAMEWORKS = frozenset(
    {"flask", "fastapi", "express", "fastify", "koa", "hono", "gin", "gofiber", "axum", "actix", "aspnetcore"}
)
_DEVELOPMENT_TOOLS = regex(
    r"@types/|(?:@?[\w-]*+[/.])*(?:_?pytest|hypothesis|mypy|typing_extensions|setuptools|jest|vitest|mocha|chai|eslint"
    r"|prettier|typescript|webpack|vite|testify|junit|mockito|lombok|xunit|nunit|moq)\b",
    re.IGNORECASE,
)


def _words(text: str) -> frozenset[str]:
    """Words, and neighbours joined, so that `SQL Server` and `google.cloud` are each one word too."""
    parts = name_parts(text)
    return frozenset(parts) | {first + second for first, second in pairwise(parts)}


@lru_cache(maxsize=4096)
def product_of(package: str, module: str = "") -> str | None:
    """The service that a package is a client of."""
    words = _words(package) | _words(".".join(module.split(".")[:2]) if module.startswith(f"{package}.") else "")
    for product, (_, marks, packages) in _PRODUCTS.items():
        own = () if product in (HTTP, SQL) else ("".join(name_parts(product)),)
        if not words.isdisjoint([*own, *marks.split()]) or package.rpartition("/")[2] in packages.split():
            return product
    return None


@lru_cache(maxsize=1024)
def products_in(text: str) -> frozenset[str]:
    """The services that some words of a document may mean."""
    words = _words(text)
    return frozenset(
        product
        for product, (aliases, _, _) in _PRODUCTS.items()
        if not words.isdisjoint(["".join(name_parts(product)), *aliases.split()])
    )


def is_infrastructure(package: str, module: str, *, standard: bool) -> bool:
    """Whether an import brings in a network, a database, a web framework or another process."""
    if standard:
        return product_of(package, module) is not None or (module != "http" and bool(_SYSTEM_ACCESS.match(module)))
    return product_of(package, module) is not None or is_web_framework(package)


def is_web_framework(package: str) -> bool:
    return not _WEB_FRAMEWORKS.isdisjoint(name_parts(package))


def is_development_tool(package: str) -> bool:
    return _DEVELOPMENT_TOOLS.match(package) is not None
