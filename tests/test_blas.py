from threadpoolctl import threadpool_info, threadpool_limits

from metarec.blas import one_blas_thread


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_users_own_setting_comes_back_when_the_last_caller_leaves():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        before = threads()
        first.__enter__()
        second.__enter__()

        first.__exit__(None, None, None)
        assert threads() == {1}

        second.__exit__(None, None, None)
        assert threads() == before
