! The clFFT interface for Fortran 2008: all of clFFT.h and clFFT.ext.h, which describe each call.
!
! Compile this file with your program, and link libclFFT. Names and the order of arguments are C's.
! - An OpenCL object is a type(c_ptr), a plan an integer(clfftPlanHandle), and an enumeration or a
!   status an integer(c_int).
! - An argument that C lets you leave NULL is optional.
! - Text is a Fortran string, without a terminating zero, a capacity or a size.
module clfft
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: clfftNotify, clfftObserver, clfftSetup, clfftTeardown, clfftGetVersion, &
      clfftInitSetupData, clfftCreateDefaultPlan, clfftCopyPlan, clfftBakePlan, clfftDestroyPlan, &
      clfftGetPlanContext, clfftGetPlanPrecision, clfftSetPlanPrecision, clfftGetPlanScale, &
      clfftSetPlanScale, clfftGetPlanBatchSize, clfftSetPlanBatchSize, clfftGetPlanDim, &
      clfftSetPlanDim, clfftGetPlanLength, clfftSetPlanLength, clfftGetPlanInStride, &
      clfftSetPlanInStride, clfftGetPlanOutStride, clfftSetPlanOutStride, clfftGetPlanDistance, &
      clfftSetPlanDistance, clfftGetLayout, clfftSetLayout, clfftGetResultLocation, &
      clfftSetResultLocation, clfftGetPlanTransposeResult, clfftSetPlanTransposeResult, &
      clfftGetTmpBufSize, clfftSetPlanCallback, clfftEnqueueTransform, clfftGetStatusText, &
      clfftGetLastErrorMessage, clfftCreatePlan, clfftGetPlanAxes, clfftGetPlanScaleDouble, &
      clfftSetPlanScaleDouble, clfftGetPlanStorage, clfftSetPlanStorage, clfftEnqueueTransformAt, &
      clfftEnqueueFilter, clfftGetFastLength, clfftGetPlanDescription, clfftSetPlanObserver, &
      clfftTunePlan, clfftGetTuningPath, clfftGetCachePath, clfftGetCacheUsage, clfftClearCache, &
      clfftGetPlanAxisStart, clfftSetPlanAxisStart, clfftGetPlanWeights, clfftSetPlanWeights, &
      clfftGetPlanResultForm, clfftSetPlanResultForm, clfftSetPlanIndexedCallback, &
      clfftSetPlanCallbackData, clfftEnqueueFilterSpectrum, clfftGetPlanExponentSign, &
      clfftSetPlanExponentSign, clfftGetPlanMemoryUsage, clfftSetPlanCallbackDataAt

  integer(c_int), parameter, public :: clfftVersionMajor = 2
  integer(c_int), parameter, public :: clfftVersionMinor = 15
  integer(c_int), parameter, public :: clfftVersionPatch = 0
  integer(c_int64_t), parameter, public :: CLFFT_DUMP_PROGRAMS = 1

  ! The kind of a plan, as in "integer(clfftPlanHandle) :: plan".
  integer, parameter, public :: clfftPlanHandle = c_size_t

  ! clfftStatus
  integer(c_int), parameter, public :: CLFFT_SUCCESS = 0
  integer(c_int), parameter, public :: CLFFT_DEVICE_NOT_FOUND = -1
  integer(c_int), parameter, public :: CLFFT_DEVICE_NOT_AVAILABLE = -2
  integer(c_int), parameter, public :: CLFFT_COMPILER_NOT_AVAILABLE = -3
  integer(c_int), parameter, public :: CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = -4
  integer(c_int), parameter, public :: CLFFT_OUT_OF_RESOURCES = -5
  integer(c_int), parameter, public :: CLFFT_OUT_OF_HOST_MEMORY = -6
  integer(c_int), parameter, public :: CLFFT_PROFILING_INFO_NOT_AVAILABLE = -7
  integer(c_int), parameter, public :: CLFFT_MEM_COPY_OVERLAP = -8
  integer(c_int), parameter, public :: CLFFT_IMAGE_FORMAT_MISMATCH = -9
  integer(c_int), parameter, public :: CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = -10
  integer(c_int), parameter, public :: CLFFT_BUILD_PROGRAM_FAILURE = -11
  integer(c_int), parameter, public :: CLFFT_MAP_FAILURE = -12
  integer(c_int), parameter, public :: CLFFT_INVALID_VALUE = -30
  integer(c_int), parameter, public :: CLFFT_INVALID_DEVICE_TYPE = -31
  integer(c_int), parameter, public :: CLFFT_INVALID_PLATFORM = -32
  integer(c_int), parameter, public :: CLFFT_INVALID_DEVICE = -33
  integer(c_int), parameter, public :: CLFFT_INVALID_CONTEXT = -34
  integer(c_int), parameter, public :: CLFFT_INVALID_QUEUE_PROPERTIES = -35
  integer(c_int), parameter, public :: CLFFT_INVALID_COMMAND_QUEUE = -36
  integer(c_int), parameter, public :: CLFFT_INVALID_HOST_PTR = -37
  integer(c_int), parameter, public :: CLFFT_INVALID_MEM_OBJECT = -38
  integer(c_int), parameter, public :: CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = -39
  integer(c_int), parameter, public :: CLFFT_INVALID_IMAGE_SIZE = -40
  integer(c_int), parameter, public :: CLFFT_INVALID_SAMPLER = -41
  integer(c_int), parameter, public :: CLFFT_INVALID_BINARY = -42
  integer(c_int), parameter, public :: CLFFT_INVALID_BUILD_OPTIONS = -43
  integer(c_int), parameter, public :: CLFFT_INVALID_PROGRAM = -44
  integer(c_int), parameter, public :: CLFFT_INVALID_PROGRAM_EXECUTABLE = -45
  integer(c_int), parameter, public :: CLFFT_INVALID_KERNEL_NAME = -46
  integer(c_int), parameter, public :: CLFFT_INVALID_KERNEL_DEFINITION = -47
  integer(c_int), parameter, public :: CLFFT_INVALID_KERNEL = -48
  integer(c_int), parameter, public :: CLFFT_INVALID_ARG_INDEX = -49
  integer(c_int), parameter, public :: CLFFT_INVALID_ARG_VALUE = -50
  integer(c_int), parameter, public :: CLFFT_INVALID_ARG_SIZE = -51
  integer(c_int), parameter, public :: CLFFT_INVALID_KERNEL_ARGS = -52
  integer(c_int), parameter, public :: CLFFT_INVALID_WORK_DIMENSION = -53
  integer(c_int), parameter, public :: CLFFT_INVALID_WORK_GROUP_SIZE = -54
  integer(c_int), parameter, public :: CLFFT_INVALID_WORK_ITEM_SIZE = -55
  integer(c_int), parameter, public :: CLFFT_INVALID_GLOBAL_OFFSET = -56
  integer(c_int), parameter, public :: CLFFT_INVALID_EVENT_WAIT_LIST = -57
  integer(c_int), parameter, public :: CLFFT_INVALID_EVENT = -58
  integer(c_int), parameter, public :: CLFFT_INVALID_OPERATION = -59
  integer(c_int), parameter, public :: CLFFT_INVALID_GL_OBJECT = -60
  integer(c_int), parameter, public :: CLFFT_INVALID_BUFFER_SIZE = -61
  integer(c_int), parameter, public :: CLFFT_INVALID_MIP_LEVEL = -62
  integer(c_int), parameter, public :: CLFFT_INVALID_GLOBAL_WORK_SIZE = -63
  integer(c_int), parameter, public :: CLFFT_BUGCHECK = 4096
  integer(c_int), parameter, public :: CLFFT_NOTIMPLEMENTED = 4097
  integer(c_int), parameter, public :: CLFFT_TRANSPOSED_NOTIMPLEMENTED = 4098
  integer(c_int), parameter, public :: CLFFT_FILE_NOT_FOUND = 4099
  integer(c_int), parameter, public :: CLFFT_FILE_CREATE_FAILURE = 4100
  integer(c_int), parameter, public :: CLFFT_VERSION_MISMATCH = 4101
  integer(c_int), parameter, public :: CLFFT_INVALID_PLAN = 4102
  integer(c_int), parameter, public :: CLFFT_DEVICE_NO_DOUBLE = 4103
  integer(c_int), parameter, public :: CLFFT_DEVICE_MISMATCH = 4104
  integer(c_int), parameter, public :: CLFFT_ENDSTATUS = 4105

  ! clfftDim
  integer(c_int), parameter, public :: CLFFT_1D = 1
  integer(c_int), parameter, public :: CLFFT_2D = 2
  integer(c_int), parameter, public :: CLFFT_3D = 3
  integer(c_int), parameter, public :: ENDDIMENSION = 4

  ! clfftLayout
  integer(c_int), parameter, public :: CLFFT_COMPLEX_INTERLEAVED = 1
  integer(c_int), parameter, public :: CLFFT_COMPLEX_PLANAR = 2
  integer(c_int), parameter, public :: CLFFT_HERMITIAN_INTERLEAVED = 3
  integer(c_int), parameter, public :: CLFFT_HERMITIAN_PLANAR = 4
  integer(c_int), parameter, public :: CLFFT_REAL = 5
  integer(c_int), parameter, public :: ENDLAYOUT = 6

  ! clfftPrecision
  integer(c_int), parameter, public :: CLFFT_SINGLE = 1
  integer(c_int), parameter, public :: CLFFT_DOUBLE = 2
  integer(c_int), parameter, public :: CLFFT_SINGLE_FAST = 3
  integer(c_int), parameter, public :: CLFFT_DOUBLE_FAST = 4
  integer(c_int), parameter, public :: ENDPRECISION = 5

  ! clfftDirection
  integer(c_int), parameter, public :: CLFFT_FORWARD = -1
  integer(c_int), parameter, public :: CLFFT_BACKWARD = 1
  integer(c_int), parameter, public :: CLFFT_MINUS = -1
  integer(c_int), parameter, public :: CLFFT_PLUS = 1
  integer(c_int), parameter, public :: ENDDIRECTION = 2

  ! clfftResultLocation
  integer(c_int), parameter, public :: CLFFT_INPLACE = 1
  integer(c_int), parameter, public :: CLFFT_OUTOFPLACE = 2
  integer(c_int), parameter, public :: ENDPLACE = 3

  ! clfftResultTransposed
  integer(c_int), parameter, public :: CLFFT_NOTRANSPOSE = 1
  integer(c_int), parameter, public :: CLFFT_TRANSPOSED = 2
  integer(c_int), parameter, public :: ENDTRANSPOSED = 3

  ! clfftCallbackType
  integer(c_int), parameter, public :: PRECALLBACK = 0
  integer(c_int), parameter, public :: POSTCALLBACK = 1

  ! clfftAxisKind
  integer(c_int), parameter, public :: CLFFT_AXIS_FOURIER = 0
  integer(c_int), parameter, public :: CLFFT_AXIS_BATCH = 1
  integer(c_int), parameter, public :: CLFFT_AXIS_DCT1 = 2
  integer(c_int), parameter, public :: CLFFT_AXIS_DCT2 = 3
  integer(c_int), parameter, public :: CLFFT_AXIS_DCT3 = 4
  integer(c_int), parameter, public :: CLFFT_AXIS_DCT4 = 5
  integer(c_int), parameter, public :: CLFFT_AXIS_DST1 = 6
  integer(c_int), parameter, public :: CLFFT_AXIS_DST2 = 7
  integer(c_int), parameter, public :: CLFFT_AXIS_DST3 = 8
  integer(c_int), parameter, public :: CLFFT_AXIS_DST4 = 9
  integer(c_int), parameter, public :: CLFFT_AXIS_CIRCULAR_CONVOLUTION = 10
  integer(c_int), parameter, public :: CLFFT_AXIS_LINEAR_CONVOLUTION = 11
  integer(c_int), parameter, public :: CLFFT_AXIS_CIRCULAR_CORRELATION = 12
  integer(c_int), parameter, public :: CLFFT_AXIS_LINEAR_CORRELATION = 13

  ! clfftStorage
  integer(c_int), parameter, public :: CLFFT_STORAGE_FULL = 0
  integer(c_int), parameter, public :: CLFFT_STORAGE_HALF = 1

  ! clfftSide
  integer(c_int), parameter, public :: CLFFT_INPUT = 0
  integer(c_int), parameter, public :: CLFFT_OUTPUT = 1

  ! clfftResultForm
  integer(c_int), parameter, public :: CLFFT_RESULT_PLAIN = 0
  integer(c_int), parameter, public :: CLFFT_RESULT_MAGNITUDE = 1
  integer(c_int), parameter, public :: CLFFT_RESULT_POWER = 2

  type, bind(c), public :: clfftSetupData
    integer(c_int) :: major, minor, patch
    integer(c_int64_t) :: debugFlags
  end type

  ! Name the members that you need: clfftAxis(length=64, inStride=1, outStride=1).
  type, bind(c), public :: clfftAxis
    integer(c_int) :: kind = CLFFT_AXIS_FOURIER
    integer(c_size_t) :: length = 0, inStride = 0, outStride = 0
    integer(c_size_t) :: inLength = 0, outLength = 0, filterLength = 0, filterOrigin = 0
  end type

  type, bind(c), public :: clfftKernelInfo
    type(c_ptr) :: event
    type(c_ptr) :: name  ! a C string
    integer(c_int) :: index, count
    integer(c_size_t) :: globalWorkSize, localWorkSize
    integer(c_int64_t) :: bytesRead, bytesWritten
  end type

  abstract interface
    subroutine clfftNotify(plan, userData) bind(c)
      import
      integer(clfftPlanHandle), value :: plan
      type(c_ptr), value :: userData
    end subroutine

    subroutine clfftObserver(kernel, userData) bind(c)
      import
      type(clfftKernelInfo), intent(in) :: kernel
      type(c_ptr), value :: userData
    end subroutine
  end interface

  interface
    integer(c_int) function clfftTeardown() bind(c, name='clfftTeardown')
      import
    end function

    integer(c_int) function clfftGetVersion(major, minor, patch) bind(c, name='clfftGetVersion')
      import
      integer(c_int), intent(out) :: major, minor, patch
    end function

    integer(c_int) function clfftInitSetupData(data) bind(c, name='clfftInitSetupData')
      import
      type(clfftSetupData), intent(out) :: data
    end function

    integer(c_int) function clfftCreateDefaultPlan(plan, context, dim, lengths) &
        bind(c, name='clfftCreateDefaultPlan')
      import
      integer(clfftPlanHandle), intent(out) :: plan
      type(c_ptr), value :: context
      integer(c_int), value :: dim
      integer(c_size_t), intent(in) :: lengths(*)
    end function

    integer(c_int) function clfftCopyPlan(copy, context, source) bind(c, name='clfftCopyPlan')
      import
      integer(clfftPlanHandle), intent(out) :: copy
      type(c_ptr), value :: context
      integer(clfftPlanHandle), value :: source
    end function

    integer(c_int) function clfftDestroyPlan(plan) bind(c, name='clfftDestroyPlan')
      import
      integer(clfftPlanHandle), intent(inout) :: plan
    end function

    integer(c_int) function clfftGetPlanContext(plan, context) bind(c, name='clfftGetPlanContext')
      import
      integer(clfftPlanHandle), value :: plan
      type(c_ptr), intent(out) :: context
    end function

    integer(c_int) function clfftGetPlanPrecision(plan, precision) &
        bind(c, name='clfftGetPlanPrecision')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: precision
    end function

    integer(c_int) function clfftSetPlanPrecision(plan, precision) &
        bind(c, name='clfftSetPlanPrecision')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: precision
    end function

    integer(c_int) function clfftGetPlanScale(plan, direction, scale) &
        bind(c, name='clfftGetPlanScale')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction
      real(c_float), intent(out) :: scale
    end function

    integer(c_int) function clfftSetPlanScale(plan, direction, scale) &
        bind(c, name='clfftSetPlanScale')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction
      real(c_float), value :: scale
    end function

    integer(c_int) function clfftGetPlanBatchSize(plan, batchSize) &
        bind(c, name='clfftGetPlanBatchSize')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), intent(out) :: batchSize
    end function

    integer(c_int) function clfftSetPlanBatchSize(plan, batchSize) &
        bind(c, name='clfftSetPlanBatchSize')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: batchSize
    end function

    integer(c_int) function clfftGetPlanDim(plan, dim, count) bind(c, name='clfftGetPlanDim')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: dim, count
    end function

    integer(c_int) function clfftSetPlanDim(plan, dim) bind(c, name='clfftSetPlanDim')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
    end function

    integer(c_int) function clfftGetPlanLength(plan, dim, lengths) &
        bind(c, name='clfftGetPlanLength')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(out) :: lengths(*)
    end function

    integer(c_int) function clfftSetPlanLength(plan, dim, lengths) &
        bind(c, name='clfftSetPlanLength')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(in) :: lengths(*)
    end function

    integer(c_int) function clfftGetPlanInStride(plan, dim, strides) &
        bind(c, name='clfftGetPlanInStride')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(out) :: strides(*)
    end function

    integer(c_int) function clfftSetPlanInStride(plan, dim, strides) &
        bind(c, name='clfftSetPlanInStride')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(in) :: strides(*)
    end function

    integer(c_int) function clfftGetPlanOutStride(plan, dim, strides) &
        bind(c, name='clfftGetPlanOutStride')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(out) :: strides(*)
    end function

    integer(c_int) function clfftSetPlanOutStride(plan, dim, strides) &
        bind(c, name='clfftSetPlanOutStride')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: dim
      integer(c_size_t), intent(in) :: strides(*)
    end function

    integer(c_int) function clfftGetPlanDistance(plan, in, out) bind(c, name='clfftGetPlanDistance')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), intent(out) :: in, out
    end function

    integer(c_int) function clfftSetPlanDistance(plan, in, out) bind(c, name='clfftSetPlanDistance')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: in, out
    end function

    integer(c_int) function clfftGetLayout(plan, in, out) bind(c, name='clfftGetLayout')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: in, out
    end function

    integer(c_int) function clfftSetLayout(plan, in, out) bind(c, name='clfftSetLayout')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: in, out
    end function

    integer(c_int) function clfftGetResultLocation(plan, location) &
        bind(c, name='clfftGetResultLocation')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: location
    end function

    integer(c_int) function clfftSetResultLocation(plan, location) &
        bind(c, name='clfftSetResultLocation')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: location
    end function

    integer(c_int) function clfftGetPlanTransposeResult(plan, transposed) &
        bind(c, name='clfftGetPlanTransposeResult')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: transposed
    end function

    integer(c_int) function clfftSetPlanTransposeResult(plan, transposed) &
        bind(c, name='clfftSetPlanTransposeResult')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: transposed
    end function

    integer(c_int) function clfftGetTmpBufSize(plan, bytes) bind(c, name='clfftGetTmpBufSize')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), intent(out) :: bytes
    end function

    integer(c_int) function clfftCreatePlan(plan, context, axisCount, axes) &
        bind(c, name='clfftCreatePlan')
      import
      integer(clfftPlanHandle), intent(out) :: plan
      type(c_ptr), value :: context
      integer(c_size_t), value :: axisCount
      type(clfftAxis), intent(in) :: axes(*)
    end function

    integer(c_int) function clfftGetPlanScaleDouble(plan, direction, scale) &
        bind(c, name='clfftGetPlanScaleDouble')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction
      real(c_double), intent(out) :: scale
    end function

    integer(c_int) function clfftSetPlanScaleDouble(plan, direction, scale) &
        bind(c, name='clfftSetPlanScaleDouble')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction
      real(c_double), value :: scale
    end function

    integer(c_int) function clfftGetPlanStorage(plan, in, out) bind(c, name='clfftGetPlanStorage')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: in, out
    end function

    integer(c_int) function clfftSetPlanStorage(plan, in, out) bind(c, name='clfftSetPlanStorage')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: in, out
    end function

    integer(c_int) function clfftGetPlanAxisStart(plan, axis, in, out) &
        bind(c, name='clfftGetPlanAxisStart')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: axis
      integer(c_int64_t), intent(out) :: in, out
    end function

    integer(c_int) function clfftSetPlanAxisStart(plan, axis, in, out) &
        bind(c, name='clfftSetPlanAxisStart')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: axis
      integer(c_int64_t), value :: in, out
    end function

    integer(c_int) function clfftGetPlanResultForm(plan, form) &
        bind(c, name='clfftGetPlanResultForm')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: form
    end function

    integer(c_int) function clfftSetPlanResultForm(plan, form) &
        bind(c, name='clfftSetPlanResultForm')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: form
    end function

    integer(c_int) function clfftGetPlanExponentSign(plan, sign) &
        bind(c, name='clfftGetPlanExponentSign')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), intent(out) :: sign
    end function

    integer(c_int) function clfftSetPlanExponentSign(plan, sign) &
        bind(c, name='clfftSetPlanExponentSign')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: sign
    end function

    integer(c_int) function clfftGetPlanMemoryUsage(plan, bytes) &
        bind(c, name='clfftGetPlanMemoryUsage')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int64_t), intent(out) :: bytes
    end function

    integer(c_int) function clfftGetFastLength(least, length) bind(c, name='clfftGetFastLength')
      import
      integer(c_size_t), value :: least
      integer(c_size_t), intent(out) :: length
    end function

    integer(c_int) function clfftTunePlan(plan, queue) bind(c, name='clfftTunePlan')
      import
      integer(clfftPlanHandle), value :: plan
      type(c_ptr), value :: queue
    end function

    integer(c_int) function clfftClearCache() bind(c, name='clfftClearCache')
      import
    end function
  end interface

  ! In Fortran 2008 a C function can have no optional argument and no string. So these are private,
  ! and are called by the procedures below.
  interface
    integer(c_int) function cSetup(data) bind(c, name='clfftSetup')
      import
      type(c_ptr), value :: data
    end function

    integer(c_int) function cBakePlan(plan, queueCount, queues, notify, userData) &
        bind(c, name='clfftBakePlan')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: queueCount
      type(c_ptr), value :: queues
      type(c_funptr), value :: notify
      type(c_ptr), value :: userData
    end function

    integer(c_int) function cSetPlanCallback(plan, name, source, localBytes, type, userData, &
        userDataCount) bind(c, name='clfftSetPlanCallback')
      import
      integer(clfftPlanHandle), value :: plan
      character(kind=c_char), intent(in) :: name(*), source(*)
      integer(c_int), value :: localBytes, type
      type(c_ptr), value :: userData
      integer(c_int), value :: userDataCount
    end function

    integer(c_int) function cEnqueueTransform(plan, direction, queueCount, queues, waitCount, &
        waitList, done, inputs, outputs, scratch) bind(c, name='clfftEnqueueTransform')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction, queueCount
      type(c_ptr), intent(in) :: queues(*)
      integer(c_int), value :: waitCount
      type(c_ptr), value :: waitList, done
      type(c_ptr), intent(in) :: inputs(*)
      type(c_ptr), value :: outputs, scratch
    end function

    pure type(c_ptr) function cGetStatusText(status) bind(c, name='clfftGetStatusText')
      import
      integer(c_int), value :: status
    end function

    pure type(c_ptr) function cGetLastErrorMessage() bind(c, name='clfftGetLastErrorMessage')
      import
    end function

    integer(c_int) function cGetPlanAxes(plan, capacity, axes, count) &
        bind(c, name='clfftGetPlanAxes')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: axes, count
    end function

    integer(c_int) function cEnqueueTransformAt(plan, direction, queue, waitCount, waitList, done, &
        inputs, inputOffset, outputs, outputOffset, scratch, scratchOffset) &
        bind(c, name='clfftEnqueueTransformAt')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: direction
      type(c_ptr), value :: queue
      integer(c_int), value :: waitCount
      type(c_ptr), value :: waitList, done
      type(c_ptr), intent(in) :: inputs(*)
      integer(c_size_t), value :: inputOffset
      type(c_ptr), value :: outputs
      integer(c_size_t), value :: outputOffset
      type(c_ptr), value :: scratch
      integer(c_size_t), value :: scratchOffset
    end function

    integer(c_int) function cEnqueueFilter(plan, queue, waitCount, waitList, done, filter, offset) &
        bind(c, name='clfftEnqueueFilter')
      import
      integer(clfftPlanHandle), value :: plan
      type(c_ptr), value :: queue
      integer(c_int), value :: waitCount
      type(c_ptr), value :: waitList, done, filter
      integer(c_size_t), value :: offset
    end function

    integer(c_int) function cEnqueueFilterSpectrum(plan, queue, waitCount, waitList, done, &
        spectrum, offset) &
        bind(c, name='clfftEnqueueFilterSpectrum')
      import
      integer(clfftPlanHandle), value :: plan
      type(c_ptr), value :: queue
      integer(c_int), value :: waitCount
      type(c_ptr), value :: waitList, done, spectrum
      integer(c_size_t), value :: offset
    end function

    integer(c_int) function cGetPlanWeights(plan, side, axis, capacity, weights, count) &
        bind(c, name='clfftGetPlanWeights')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: side
      integer(c_size_t), value :: axis, capacity
      type(c_ptr), value :: weights, count
    end function

    integer(c_int) function cSetPlanWeights(plan, side, axis, count, weights) &
        bind(c, name='clfftSetPlanWeights')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: side
      integer(c_size_t), value :: axis, count
      type(c_ptr), value :: weights
    end function

    integer(c_int) function cSetPlanIndexedCallback(plan, side, name, source) &
        bind(c, name='clfftSetPlanIndexedCallback')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: side
      character(kind=c_char), intent(in) :: name(*), source(*)
    end function

    integer(c_int) function cSetPlanCallbackData(plan, side, data, count, scalars) &
        bind(c, name='clfftSetPlanCallbackData')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: side
      type(c_ptr), value :: data
      integer(c_size_t), value :: count
      type(c_ptr), value :: scalars
    end function

    integer(c_int) function cSetPlanCallbackDataAt(plan, side, data, byteOffset, count, scalars) &
        bind(c, name='clfftSetPlanCallbackDataAt')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_int), value :: side
      type(c_ptr), value :: data
      integer(c_size_t), value :: byteOffset, count
      type(c_ptr), value :: scalars
    end function

    integer(c_int) function cGetPlanDescription(plan, capacity, text, needed) &
        bind(c, name='clfftGetPlanDescription')
      import
      integer(clfftPlanHandle), value :: plan
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: text
      integer(c_size_t), intent(out) :: needed
    end function

    integer(c_int) function cSetPlanObserver(plan, observer, userData) &
        bind(c, name='clfftSetPlanObserver')
      import
      integer(clfftPlanHandle), value :: plan
      type(c_funptr), value :: observer
      type(c_ptr), value :: userData
    end function

    integer(c_int) function cGetTuningPath(device, capacity, text, needed) &
        bind(c, name='clfftGetTuningPath')
      import
      type(c_ptr), value :: device
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: text
      integer(c_size_t), intent(out) :: needed
    end function

    integer(c_int) function cGetCachePath(capacity, text, needed) bind(c, name='clfftGetCachePath')
      import
      integer(c_size_t), value :: capacity
      type(c_ptr), value :: text
      integer(c_size_t), intent(out) :: needed
    end function

    integer(c_int) function cGetCacheUsage(entries, bytes, limitBytes) &
        bind(c, name='clfftGetCacheUsage')
      import
      type(c_ptr), value :: entries, bytes, limitBytes
    end function

    pure integer(c_size_t) function cStringLength(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  integer(c_int) function clfftSetup(data) result(status)
    type(clfftSetupData), intent(in), optional, target :: data
    type(c_ptr) :: dataAt

    dataAt = c_null_ptr
    if (present(data)) dataAt = c_loc(data)
    status = cSetup(dataAt)
  end function

  integer(c_int) function clfftBakePlan(plan, queueCount, queues, notify, userData) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: queueCount
    type(c_ptr), intent(in), optional, target :: queues(*)
    procedure(clfftNotify), optional :: notify
    type(c_ptr), intent(in), optional :: userData
    type(c_ptr) :: queuesAt
    type(c_funptr) :: callback

    queuesAt = c_null_ptr
    if (present(queues)) queuesAt = c_loc(queues)
    callback = c_null_funptr
    if (present(notify)) callback = c_funloc(notify)
    status = cBakePlan(plan, queueCount, queuesAt, callback, orNull(userData))
  end function

  integer(c_int) function clfftSetPlanCallback(plan, name, source, localBytes, type, userData, &
      userDataCount) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    character(*), intent(in) :: name, source
    integer(c_int), intent(in) :: localBytes, type
    type(c_ptr), intent(in), optional, target :: userData(*)
    integer(c_int), intent(in) :: userDataCount
    type(c_ptr) :: userDataAt

    userDataAt = c_null_ptr
    if (present(userData)) userDataAt = c_loc(userData)
    status = cSetPlanCallback(plan, trim(name)//c_null_char, trim(source)//c_null_char, &
        localBytes, type, userDataAt, userDataCount)
  end function

  integer(c_int) function clfftEnqueueTransform(plan, direction, queueCount, queues, waitCount, &
      waitList, done, inputs, outputs, scratch) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: direction, queueCount
    type(c_ptr), intent(in) :: queues(*)
    integer(c_int), intent(in) :: waitCount
    type(c_ptr), intent(in), optional, target :: waitList(*)
    type(c_ptr), intent(out), optional, target :: done
    type(c_ptr), intent(in) :: inputs(*)
    type(c_ptr), intent(in), optional, target :: outputs(*)
    type(c_ptr), intent(in), optional :: scratch
    type(c_ptr) :: waitListAt, doneAt, outputsAt

    waitListAt = c_null_ptr
    if (present(waitList)) waitListAt = c_loc(waitList)
    doneAt = c_null_ptr
    if (present(done)) doneAt = c_loc(done)
    outputsAt = c_null_ptr
    if (present(outputs)) outputsAt = c_loc(outputs)
    status = cEnqueueTransform(plan, direction, queueCount, queues, waitCount, waitListAt, doneAt, &
        inputs, outputsAt, orNull(scratch))
  end function

  integer(c_int) function clfftGetPlanAxes(plan, capacity, axes, count) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_size_t), intent(in) :: capacity
    type(clfftAxis), intent(inout), optional, target :: axes(*)
    integer(c_size_t), intent(out), optional, target :: count
    type(c_ptr) :: axesAt, countAt

    axesAt = c_null_ptr
    if (present(axes)) axesAt = c_loc(axes)
    countAt = c_null_ptr
    if (present(count)) countAt = c_loc(count)
    status = cGetPlanAxes(plan, capacity, axesAt, countAt)
  end function

  integer(c_int) function clfftEnqueueTransformAt(plan, direction, queue, waitCount, waitList, &
      done, inputs, inputOffset, outputs, outputOffset, scratch, scratchOffset) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: direction
    type(c_ptr), intent(in) :: queue
    integer(c_int), intent(in) :: waitCount
    type(c_ptr), intent(in), optional, target :: waitList(*)
    type(c_ptr), intent(out), optional, target :: done
    type(c_ptr), intent(in) :: inputs(*)
    integer(c_size_t), intent(in) :: inputOffset
    type(c_ptr), intent(in), optional, target :: outputs(*)
    integer(c_size_t), intent(in) :: outputOffset
    type(c_ptr), intent(in), optional :: scratch
    integer(c_size_t), intent(in) :: scratchOffset
    type(c_ptr) :: waitListAt, doneAt, outputsAt

    waitListAt = c_null_ptr
    if (present(waitList)) waitListAt = c_loc(waitList)
    doneAt = c_null_ptr
    if (present(done)) doneAt = c_loc(done)
    outputsAt = c_null_ptr
    if (present(outputs)) outputsAt = c_loc(outputs)
    status = cEnqueueTransformAt(plan, direction, queue, waitCount, waitListAt, doneAt, inputs, &
        inputOffset, outputsAt, outputOffset, orNull(scratch), scratchOffset)
  end function

  integer(c_int) function clfftEnqueueFilter(plan, queue, waitCount, waitList, done, filter, &
      offset) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    type(c_ptr), intent(in) :: queue
    integer(c_int), intent(in) :: waitCount
    type(c_ptr), intent(in), optional, target :: waitList(*)
    type(c_ptr), intent(out), optional, target :: done
    type(c_ptr), intent(in) :: filter
    integer(c_size_t), intent(in) :: offset
    type(c_ptr) :: waitListAt, doneAt

    waitListAt = c_null_ptr
    if (present(waitList)) waitListAt = c_loc(waitList)
    doneAt = c_null_ptr
    if (present(done)) doneAt = c_loc(done)
    status = cEnqueueFilter(plan, queue, waitCount, waitListAt, doneAt, filter, offset)
  end function

  integer(c_int) function clfftEnqueueFilterSpectrum(plan, queue, waitCount, waitList, done, &
      spectrum, offset) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    type(c_ptr), intent(in) :: queue
    integer(c_int), intent(in) :: waitCount
    type(c_ptr), intent(in), optional, target :: waitList(*)
    type(c_ptr), intent(out), optional, target :: done
    type(c_ptr), intent(in) :: spectrum
    integer(c_size_t), intent(in) :: offset
    type(c_ptr) :: waitListAt, doneAt

    waitListAt = c_null_ptr
    if (present(waitList)) waitListAt = c_loc(waitList)
    doneAt = c_null_ptr
    if (present(done)) doneAt = c_loc(done)
    status = cEnqueueFilterSpectrum(plan, queue, waitCount, waitListAt, doneAt, spectrum, offset)
  end function

  integer(c_int) function clfftGetPlanWeights(plan, side, axis, capacity, weights, count) &
      result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: side
    integer(c_size_t), intent(in) :: axis, capacity
    real(c_double), intent(inout), optional, target :: weights(*)
    integer(c_size_t), intent(out), optional, target :: count
    type(c_ptr) :: weightsAt, countAt

    weightsAt = c_null_ptr
    if (present(weights)) weightsAt = c_loc(weights)
    countAt = c_null_ptr
    if (present(count)) countAt = c_loc(count)
    status = cGetPlanWeights(plan, side, axis, capacity, weightsAt, countAt)
  end function

  integer(c_int) function clfftSetPlanWeights(plan, side, axis, count, weights) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: side
    integer(c_size_t), intent(in) :: axis, count
    real(c_double), intent(in), optional, target :: weights(*)
    type(c_ptr) :: weightsAt

    weightsAt = c_null_ptr
    if (present(weights)) weightsAt = c_loc(weights)
    status = cSetPlanWeights(plan, side, axis, count, weightsAt)
  end function

  integer(c_int) function clfftSetPlanIndexedCallback(plan, side, name, source) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: side
    character(*), intent(in) :: name, source

    status = cSetPlanIndexedCallback(plan, side, trim(name)//c_null_char, trim(source)//c_null_char)
  end function

  integer(c_int) function clfftSetPlanCallbackData(plan, side, data, count, scalars) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: side
    type(c_ptr), intent(in), optional :: data
    integer(c_size_t), intent(in) :: count
    real(c_double), intent(in), optional, target :: scalars(*)
    type(c_ptr) :: buffer, scalarsAt

    buffer = c_null_ptr
    if (present(data)) buffer = data
    scalarsAt = c_null_ptr
    if (present(scalars)) scalarsAt = c_loc(scalars)
    status = cSetPlanCallbackData(plan, side, buffer, count, scalarsAt)
  end function

  integer(c_int) function clfftSetPlanCallbackDataAt(plan, side, data, byteOffset, count, scalars) &
      result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    integer(c_int), intent(in) :: side
    type(c_ptr), intent(in), optional :: data
    integer(c_size_t), intent(in) :: byteOffset, count
    real(c_double), intent(in), optional, target :: scalars(*)
    type(c_ptr) :: buffer, scalarsAt

    buffer = c_null_ptr
    if (present(data)) buffer = data
    scalarsAt = c_null_ptr
    if (present(scalars)) scalarsAt = c_loc(scalars)
    status = cSetPlanCallbackDataAt(plan, side, buffer, byteOffset, count, scalarsAt)
  end function

  integer(c_int) function clfftSetPlanObserver(plan, observer, userData) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    procedure(clfftObserver), optional :: observer
    type(c_ptr), intent(in), optional :: userData
    type(c_funptr) :: callback

    callback = c_null_funptr
    if (present(observer)) callback = c_funloc(observer)
    status = cSetPlanObserver(plan, callback, orNull(userData))
  end function

  integer(c_int) function clfftGetCacheUsage(entries, bytes, limitBytes) result(status)
    integer(c_int64_t), intent(out), optional, target :: entries, bytes, limitBytes
    type(c_ptr) :: entriesAt, bytesAt, limitBytesAt

    entriesAt = c_null_ptr
    if (present(entries)) entriesAt = c_loc(entries)
    bytesAt = c_null_ptr
    if (present(bytes)) bytesAt = c_loc(bytes)
    limitBytesAt = c_null_ptr
    if (present(limitBytes)) limitBytesAt = c_loc(limitBytes)
    status = cGetCacheUsage(entriesAt, bytesAt, limitBytesAt)
  end function

  ! These results are not allocatable, because gfortran would share their length among threads.
  function clfftGetStatusText(status) result(text)
    integer(c_int), intent(in) :: status
    character(cStringLength(cGetStatusText(status))) :: text

    text = textAt(cGetStatusText(status))
  end function

  function clfftGetLastErrorMessage() result(text)
    character(cStringLength(cGetLastErrorMessage())) :: text

    text = textAt(cGetLastErrorMessage())
  end function

  integer(c_int) function clfftGetPlanDescription(plan, text) result(status)
    integer(clfftPlanHandle), intent(in) :: plan
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), allocatable, target :: room(:)
    integer(c_size_t) :: needed

    text = ''
    status = cGetPlanDescription(plan, 0_c_size_t, c_null_ptr, needed)
    if (status /= CLFFT_SUCCESS) return
    allocate (room(needed))
    status = cGetPlanDescription(plan, size(room, kind=c_size_t), c_loc(room), needed)
    if (status == CLFFT_SUCCESS) text = textAt(c_loc(room))
  end function

  integer(c_int) function clfftGetTuningPath(device, text) result(status)
    type(c_ptr), intent(in) :: device
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), allocatable, target :: room(:)
    integer(c_size_t) :: needed

    text = ''
    status = cGetTuningPath(device, 0_c_size_t, c_null_ptr, needed)
    if (status /= CLFFT_SUCCESS) return
    allocate (room(needed))
    status = cGetTuningPath(device, size(room, kind=c_size_t), c_loc(room), needed)
    if (status == CLFFT_SUCCESS) text = textAt(c_loc(room))
  end function

  integer(c_int) function clfftGetCachePath(text) result(status)
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), allocatable, target :: room(:)
    integer(c_size_t) :: needed

    text = ''
    status = cGetCachePath(0_c_size_t, c_null_ptr, needed)
    if (status /= CLFFT_SUCCESS) return
    allocate (room(needed))
    status = cGetCachePath(size(room, kind=c_size_t), c_loc(room), needed)
    if (status == CLFFT_SUCCESS) text = textAt(c_loc(room))
  end function

  type(c_ptr) function orNull(pointer)
    type(c_ptr), intent(in), optional :: pointer

    orNull = c_null_ptr
    if (present(pointer)) orNull = pointer
  end function

  function textAt(cString) result(text)
    type(c_ptr), intent(in) :: cString
    character(cStringLength(cString)) :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: i

    call c_f_pointer(cString, letters, [len(text)])
    do i = 1, len(text)
      text(i:i) = letters(i)
    end do
  end function

end module clfft
