! Calls each procedure that clfft.f90 wraps, with its optional arguments and without them.
module witnesses
  use, intrinsic :: iso_c_binding
  use clfft
  implicit none
  integer(clfftPlanHandle) :: notified = 0
  integer(c_int64_t) :: bytesRead = 0

contains

  subroutine notify(plan, userData) bind(c)
    integer(clfftPlanHandle), value :: plan
    type(c_ptr), value :: userData

    if (.not. c_associated(userData)) notified = plan
  end subroutine

  subroutine observe(kernel, userData) bind(c)
    type(clfftKernelInfo), intent(in) :: kernel
    type(c_ptr), value :: userData
    integer(c_int), pointer :: kernels

    call c_f_pointer(userData, kernels)
    kernels = kernels + 1
    bytesRead = kernel%bytesRead
  end subroutine

end module witnesses

program wrappers
  use, intrinsic :: iso_c_binding
  use clfft
  use opencl
  use witnesses
  implicit none

  type(c_ptr) :: context, queue
  type(clfftSetupData) :: data

  call require(clfftSetup())
  call require(clfftInitSetupData(data))
  call expect(data%minor == clfftVersionMinor, 'the version')
  call require(clfftSetup(data))
  call openDevice(context, queue)
  call texts()
  call callbacks()
  call filterWithEvents()
  call pipeline()
  call onHost()
  call formula()
  call nufft()
  call closeDevice(context, queue)
  print '(a)', 'all as expected'

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (holds) return
    print '(2a)', 'wrong: ', what
    error stop 1
  end subroutine

  subroutine texts()
    character(:), allocatable :: text
    integer(c_int64_t) :: entries, limit

    call expect(clfftGetLastErrorMessage() == '', 'no message at first')
    call expect(clfftGetPlanDescription(0_c_size_t, text) == CLFFT_INVALID_PLAN, 'the status')
    call expect(len(text) == 0, 'no text on failure')
    call expect(index(clfftGetLastErrorMessage(), 'plan') > 0, 'the message')
    call expect(clfftGetStatusText(CLFFT_INVALID_PLAN) == 'CLFFT_INVALID_PLAN', 'the name')
    call expect(clfftGetTuningPath(c_null_ptr, text) == CLFFT_INVALID_DEVICE, 'no device')
    call require(clfftGetCachePath(text))
    call expect(text(len(text) - 7:) == 'my cache', 'the path')
    call require(clfftGetCacheUsage(entries, limitBytes=limit))
    call expect(entries == 0 .and. limit == 3 * 2**20, 'the usage')
    call require(clfftGetCacheUsage())
  end subroutine

  subroutine callbacks()
    character(40), parameter :: name = 'load'  ! padded with blanks
    character(*), parameter :: source = 'float2 load(__global void* in, uint i, '// &
        '__global void* factor) { return ((__global float2*)in)[i] * *(__global float*)factor; }'
    complex(c_float_complex), target :: x(4)
    real(c_float), target :: factor
    integer(c_int), target :: kernels
    integer(clfftPlanHandle) :: plan
    type(c_ptr) :: buffer, factorBuffer
    character(:), allocatable :: text

    x = 1
    factor = 3
    kernels = 0
    buffer = upload(context, c_loc(x), c_sizeof(x))
    factorBuffer = upload(context, c_loc(factor), c_sizeof(factor))
    call require(clfftCreateDefaultPlan(plan, context, CLFFT_1D, shape(x, c_size_t)))
    call require(clfftBakePlan(plan, 0))
    call require(clfftSetPlanCallback(plan, name, source, 0, PRECALLBACK, [factorBuffer], 1))
    call require(clfftBakePlan(plan, 1, [queue], notify))
    call expect(notified == plan, 'the notice')
    call require(clfftGetPlanDescription(plan, text))
    call expect(index(text, 'dft 4') > 0 .and. index(text, c_null_char) == 0, 'the description')

    call require(clfftSetPlanObserver(plan, observe, c_loc(kernels)))
    call require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, [queue], 0, inputs=[buffer]))
    call require(clfftSetPlanObserver(plan))
    call require(clfftEnqueueTransform(plan, CLFFT_BACKWARD, 1, [queue], 0, inputs=[buffer]))
    call expect(kernels == 1 .and. bytesRead == c_sizeof(x), 'the observer')
    ! A buffer can be read more than once.
    call download(queue, buffer, c_loc(x), c_sizeof(x))
    x = 0
    call download(queue, buffer, c_loc(x), c_sizeof(x))
    call release(buffer)
    call release(factorBuffer)
    call expect(all(abs(x - 9) < 1e-5), 'two runs with a callback')
    call require(clfftDestroyPlan(plan))
  end subroutine

  subroutine filterWithEvents()
    complex(c_float_complex), target :: x(5), y(6), filter(2)
    integer(clfftPlanHandle) :: plan
    integer(c_size_t) :: count
    type(clfftAxis) :: axes(2)
    type(c_ptr) :: input, output, taps, prepared, first, second

    x = [9, 1, 2, 3, 4]
    y = 0
    filter = [1, 10]
    input = upload(context, c_loc(x), c_sizeof(x))
    output = upload(context, c_loc(y), c_sizeof(y))
    taps = upload(context, c_loc(filter), c_sizeof(filter))
    call require(clfftCreatePlan(plan, context, 1_c_size_t, &
        [clfftAxis(CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4, 1, 1, filterLength=2)]))
    call require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE))
    call require(clfftGetPlanAxes(plan, 0_c_size_t, count=count))
    call require(clfftGetPlanAxes(plan, count, axes))
    call expect(count == 2 .and. axes(1)%filterLength == 2, 'the axes')
    call expect(axes(2)%kind == CLFFT_AXIS_BATCH, 'the batch axis')

    call require(clfftEnqueueFilter(plan, queue, 0, done=prepared, filter=taps, offset=0_c_size_t))
    call require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, [queue], 1, [prepared], first, &
        [input], [output]))
    call require(clfftEnqueueTransformAt(plan, CLFFT_FORWARD, queue, 1, [first], second, &
        [input], 1_c_size_t, [output], 2_c_size_t, scratchOffset=0_c_size_t))
    call expect(c_associated(second) .and. .not. c_associated(first, second), 'the events')
    call download(queue, output, c_loc(y), c_sizeof(y))
    call expect(all(abs(y - [39, 91, 41, 12, 23, 34]) < 1e-3), 'the convolutions')
  end subroutine

  ! Reverses and weighs the input, doubles it by the filter, and adds a callback's offset.
  subroutine pipeline()
    complex(c_float), target :: x(2), spectrum(2)
    real(c_float), target :: y(2)
    real(c_double) :: weights(2)
    integer(clfftPlanHandle) :: plan
    integer(c_size_t) :: count
    integer(c_int64_t) :: in, out
    integer(c_int) :: form
    type(c_ptr) :: input, output, bins

    x = [(3, 4), (0, 1)]
    y = 0
    spectrum = 2
    input = upload(context, c_loc(x), c_sizeof(x))
    output = upload(context, c_loc(y), c_sizeof(y))
    bins = upload(context, c_loc(spectrum), c_sizeof(spectrum))
    call require(clfftCreatePlan(plan, context, 1_c_size_t, &
        [clfftAxis(CLFFT_AXIS_CIRCULAR_CONVOLUTION, 2, -1, 1)]))
    call require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE))
    call require(clfftSetPlanAxisStart(plan, 0_c_size_t, 0_c_int64_t, -1_c_int64_t))
    call require(clfftSetPlanWeights(plan, CLFFT_OUTPUT, 0_c_size_t, 0_c_size_t))
    call require(clfftSetPlanWeights(plan, CLFFT_INPUT, 0_c_size_t, 2_c_size_t, [1d0, 10d0]))
    call require(clfftSetPlanResultForm(plan, CLFFT_RESULT_MAGNITUDE))
    call require(clfftSetPlanIndexedCallback(plan, CLFFT_OUTPUT, 'f', 'float f(float y, ' // &
        'const ulong* i, __global void* d, const float* s) { return y + s[i[0]]; }'))
    call require(clfftSetPlanCallbackData(plan, CLFFT_OUTPUT, bins, 0_c_size_t))
    call require(clfftSetPlanCallbackData(plan, CLFFT_OUTPUT, count=2_c_size_t, scalars=[1d3, 2d3]))
    call require(clfftGetPlanAxisStart(plan, 0_c_size_t, in, out))
    call require(clfftGetPlanResultForm(plan, form))
    call require(clfftGetPlanWeights(plan, CLFFT_INPUT, 0_c_size_t, 0_c_size_t, count=count))
    call require(clfftGetPlanWeights(plan, CLFFT_INPUT, 0_c_size_t, count, weights))
    call expect(in == 0 .and. out == -1 .and. form == CLFFT_RESULT_MAGNITUDE, 'the settings')
    call expect(all(nint(weights) == [1, 10]), 'the weights')

    call require(clfftEnqueueFilterSpectrum(plan, queue, 0, spectrum=bins, offset=0_c_size_t))
    call require(clfftEnqueueTransformAt(plan, CLFFT_FORWARD, queue, 0, inputs=[input], &
        inputOffset=1_c_size_t, outputs=[output], outputOffset=0_c_size_t, &
        scratchOffset=0_c_size_t))
    call download(queue, output, c_loc(y), c_sizeof(y))
    call expect(all(abs(y - [1100, 2002]) < 1e-2), 'the pipeline')
  end subroutine

  subroutine onHost()
    complex(c_float_complex), target :: x(4), filter(2)
    real(c_float), target :: re(4), im(4)
    integer(clfftPlanHandle) :: plan

    x = [1, 2, 3, 4]
    filter = [(1, 0), (0, 1)]
    call require(clfftCreatePlan(plan, context, 1_c_size_t, &
        [clfftAxis(CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4, 1, 1, filterLength=2)]))
    call expect(clfftSetHostFilter(plan) == CLFFT_INVALID_HOST_PTR, 'no filter')
    call require(clfftSetHostFilter(plan, c_loc(filter)))
    call require(clfftTransformHost(plan, CLFFT_FORWARD, 1, [queue], c_loc(x)))
    call expect(all(abs(x - [(1, 4), (2, 1), (3, 2), (4, 3)]) < 1e-4), 'a host array in place')

    x = [1, 2, 3, 4]
    call require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE))
    call require(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR))
    call require(clfftSetHostFilter(plan, c_loc(filter)))
    call require(clfftTransformHostPlanar(plan, CLFFT_FORWARD, 2, [queue, queue], c_loc(x), &
        outputReal=c_loc(re), outputImaginary=c_loc(im)))
    call expect(all(abs(re - [1, 2, 3, 4]) + abs(im - [4, 1, 2, 3]) < 1e-4), 'planes on the host')
    call require(clfftDestroyPlan(plan))
  end subroutine

  subroutine nufft()
    real(c_float), target :: x(1)
    complex(c_float_complex), target :: c(1), f(2)
    integer(clfftNufftHandle) :: plan
    type(clfftPoints) :: points
    type(c_ptr) :: input, output

    x = 1.5707964
    c = 2
    f = 0
    points%count = 1
    points%buffers(1) = upload(context, c_loc(x), c_sizeof(x))
    input = upload(context, c_loc(c), c_sizeof(c))
    output = upload(context, c_loc(f), c_sizeof(f))
    call require(clfftCreateNufft(plan, context, CLFFT_SINGLE, CLFFT_NUFFT_MODES, 1_c_size_t, &
        [2_c_size_t], 1d-2))
    call require(clfftSetNufftPoints(plan, queue, 0, points=points))
    call require(clfftEnqueueNufft(plan, CLFFT_NUFFT_FROM_POINTS, 1_c_size_t, queue, 0, &
        input=input, inputOffset=0_c_size_t, output=output, outputOffset=0_c_size_t))
    call download(queue, output, c_loc(f), c_sizeof(f))
    call expect(all(abs(f - [(0, -2), (2, 0)]) < 0.04), 'the non-uniform FFT')
    call require(clfftDestroyNufft(plan))
  end subroutine

  subroutine formula()
    real(c_float), target :: a(4, 2), power(3)
    integer(clfftFormulaHandle) :: job
    integer(c_size_t) :: lengths(1)
    character(:), allocatable :: names
    type(c_ptr) :: input, output

    a = reshape([1, 1, 1, 1, 1, -1, 1, -1], shape(a))
    power = 0
    input = upload(context, c_loc(a), c_sizeof(a))
    output = upload(context, c_loc(power), c_sizeof(power))
    call require(clfftCreateFormula(job, context, CLFFT_SINGLE, 'in real a[y, x]; scalar gain;' // &
        'out power[k] = gain * sum(abs2(rfft(a, x -> k)), y)'))
    call require(clfftSetFormulaArray(job, 'a', CLFFT_STORAGE_FULL, 2_c_size_t, &
        [2_c_size_t, 4_c_size_t]))
    call require(clfftGetFormulaArray(job, 'power', capacity=1_c_size_t, lengths=lengths))
    call require(clfftGetFormulaNames(job, CLFFT_NAMES_SCALARS, names))
    call expect(lengths(1) == 3 .and. names == 'gain', 'what a formula tells')
    call require(clfftSetFormulaScalar(job, 'gain', 0.5d0))
    call require(clfftSetFormulaBuffer(job, 'a', input, 0_c_size_t))
    call require(clfftSetFormulaBuffer(job, 'power', output, 0_c_size_t))
    call require(clfftEnqueueFormula(job, queue, 0))
    call download(queue, output, c_loc(power), c_sizeof(power))
    call expect(all(abs(power - [8, 0, 8]) < 1e-4), 'the formula')
    call require(clfftDestroyFormula(job))
  end subroutine

end program wrappers
