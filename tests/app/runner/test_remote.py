import pickle
from concurrent.futures import ThreadPoolExecutor

from duels import DUEL

import affray


def test_work_is_submitted_by_the_name_that_every_release_has():
    submitted = set()

    class Recording(ThreadPoolExecutor):
        def submit(self, task, *arguments):
            submitted.add(pickle.dumps(task, protocol=0))
            return super().submit(task, *arguments)

    with Recording(1) as executor:
        affray.run(DUEL, 2, executor=executor)
    (task,) = submitted
    assert task.startswith(b"caffray.errands\nattend\n")
