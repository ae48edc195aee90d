"""Emits kennel.json: python kennel.py > ../kennel.json"""

import json
from datetime import datetime
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Depends, FastAPI
from fastapi.security import OAuth2PasswordBearer
from pydantic import BaseModel, Field, computed_field

app = FastAPI(title="Kennel", dependencies=[Depends(OAuth2PasswordBearer(tokenUrl="token"))])


class Size(str, Enum):
    small = "small"
    large = "large"


class Diet(BaseModel):
    food: str
    grams: int = 100

    @computed_field
    def calories(self) -> int:
        return self.grams * 3


class Chip(BaseModel):
    kind: Literal["chip"]
    number: str


class Collar(BaseModel):
    kind: Literal["collar"]
    color: str


class Dog(BaseModel):
    """One model for both directions, which FastAPI splits into Dog-Input and Dog-Output."""

    id: UUID | None = None
    name: str = Field(max_length=40)
    size: Size = Size.small
    diet: Diet | None = None
    mark: Annotated[Chip | Collar, Field(discriminator="kind")] | None = None
    created_at: datetime | None = None


class Walk(BaseModel):
    starts_at: datetime
    note: str | None = None


@app.post("/dogs/", status_code=201)
def create_dog(dog: Dog) -> Dog: ...
@app.get("/dogs/")
def list_dogs(skip: int = 0, limit: int = 100, size: Size | None = None) -> list[Dog]: ...
@app.get("/dogs/{dog_id}")
def read_dog(dog_id: UUID) -> Dog: ...
@app.put("/dogs/{dog_id}")
def update_dog(dog_id: UUID, dog: Dog) -> Dog: ...
@app.delete("/dogs/{dog_id}", status_code=204)
def delete_dog(dog_id: UUID): ...
@app.post("/dogs/{dog_id}/feed")
def feed_dog(dog_id: UUID): ...


# With no return types, the responses are untyped.
@app.post("/dogs/{dog_id}/walks")
def create_walk(dog_id: UUID, walk: Walk): ...
@app.get("/dogs/{dog_id}/walks/{walk_id}")
def read_walk(dog_id: UUID, walk_id: int): ...
@app.patch("/dogs/{dog_id}/walks/{walk_id}")
def update_walk(dog_id: UUID, walk_id: int, walk: Walk): ...
@app.delete("/dogs/{dog_id}/walks/{walk_id}")
def delete_walk(dog_id: UUID, walk_id: int): ...


print(json.dumps(app.openapi(), indent=2))
