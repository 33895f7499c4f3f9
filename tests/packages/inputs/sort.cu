// Thrust, which stands on CUB and libcu++.
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main()
{
    constexpr int count = 5000;
    thrust::device_vector<int> values(count);
    thrust::sequence(values.begin(), values.end(), count, -1);
    thrust::sort(values.begin(), values.end());
    return values.front() == 1 && values.back() == count ? 0 : 1;
}
