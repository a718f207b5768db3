import pytest

from tests.random_user.user import RandomUser


@pytest.mark.parametrize("seed", [1, 2])
def test_a_random_user_breaks_nothing(user, seed, tmp_path):
    monkey = RandomUser(user, seed, tmp_path)
    monkey.run(250)
    assert monkey.compared


def test_closing_in_the_middle_of_long_work(new_user):
    user = new_user("bootstrap")
    user.store.change(source="simulated", n=10_000, resamples=1_000_000)
    assert not user.window.is_settled()
    user.window.close_guards.clear()
    assert user.window.close()
