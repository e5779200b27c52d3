"""Questions can be found by their text."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("questions", sa.Column("text", sa.Text, nullable=False, server_default=""))
    questions = sa.table("questions", sa.column("id"), sa.column("question"), sa.column("text"))
    for number, packed in op.get_bind().execute(sa.select(questions.c.id, questions.c.question)).all():
        text = json.loads(zlib.decompress(packed))["text"]
        op.execute(questions.update().where(questions.c.id == number).values(text=text))
    op.create_index("ix_questions_text", "questions", ["text"])
