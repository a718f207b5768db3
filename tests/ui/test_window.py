

def test_a_lesson_is_never_given_the_scene_of_a_view_that_was_left(user):
    left, seen = user.open("scoreboard", "honesty").scene.sentence, []
    user.open("ols")
    user.store.show(overlay=lambda scene: seen.append(scene.sentence) or scene)
    user.open("scoreboard", "forecasts")
    assert user.scene.sentence in seen and left not in seen
