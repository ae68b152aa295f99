"""Looking through the store as a person does: searching, filtering, sorting and inspecting."""
