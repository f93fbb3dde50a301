/* The OpenCL functions that the library and the module call, as
 * FORWARD(result, name, how many parameters, (their types)). loader.c includes this twice. */
FORWARD(cl_int, clBuildProgram, 6,
        (cl_program, cl_uint, const cl_device_id*, const char*, BuildCallback, void*))
FORWARD(cl_mem, clCreateBuffer, 5, (cl_context, cl_mem_flags, size_t, void*, cl_int*))
FORWARD(cl_command_queue, clCreateCommandQueue, 4,
        (cl_context, cl_device_id, cl_command_queue_properties, cl_int*))
FORWARD(cl_kernel, clCreateKernel, 3, (cl_program, const char*, cl_int*))
FORWARD(cl_program, clCreateProgramWithBinary, 7,
        (cl_context, cl_uint, const cl_device_id*, const size_t*, const unsigned char**, cl_int*,
         cl_int*))
FORWARD(cl_program, clCreateProgramWithSource, 5,
        (cl_context, cl_uint, const char**, const size_t*, cl_int*))
FORWARD(cl_int, clEnqueueCopyBuffer, 9,
        (cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, const cl_event*,
         cl_event*))
FORWARD(cl_int, clEnqueueFillBuffer, 9,
        (cl_command_queue, cl_mem, const void*, size_t, size_t, size_t, cl_uint, const cl_event*,
         cl_event*))
FORWARD(cl_int, clEnqueueMarkerWithWaitList, 4,
        (cl_command_queue, cl_uint, const cl_event*, cl_event*))
FORWARD(cl_int, clEnqueueNDRangeKernel, 9,
        (cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t*, const size_t*, cl_uint,
         const cl_event*, cl_event*))
FORWARD(cl_int, clEnqueueReadBuffer, 9,
        (cl_command_queue, cl_mem, cl_bool, size_t, size_t, void*, cl_uint, const cl_event*,
         cl_event*))
FORWARD(cl_int, clEnqueueWriteBuffer, 9,
        (cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void*, cl_uint, const cl_event*,
         cl_event*))
FORWARD(cl_int, clFinish, 1, (cl_command_queue))
FORWARD(cl_int, clFlush, 1, (cl_command_queue))
FORWARD(cl_int, clGetCommandQueueInfo, 5,
        (cl_command_queue, cl_command_queue_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetContextInfo, 5, (cl_context, cl_context_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetDeviceInfo, 5, (cl_device_id, cl_device_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetEventInfo, 5, (cl_event, cl_event_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetEventProfilingInfo, 5, (cl_event, cl_profiling_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetKernelWorkGroupInfo, 6,
        (cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetMemObjectInfo, 5, (cl_mem, cl_mem_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetPlatformInfo, 5, (cl_platform_id, cl_platform_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetProgramBuildInfo, 6,
        (cl_program, cl_device_id, cl_program_build_info, size_t, void*, size_t*))
FORWARD(cl_int, clGetProgramInfo, 5, (cl_program, cl_program_info, size_t, void*, size_t*))
FORWARD(cl_int, clReleaseCommandQueue, 1, (cl_command_queue))
FORWARD(cl_int, clReleaseContext, 1, (cl_context))
FORWARD(cl_int, clReleaseDevice, 1, (cl_device_id))
FORWARD(cl_int, clReleaseEvent, 1, (cl_event))
FORWARD(cl_int, clReleaseKernel, 1, (cl_kernel))
FORWARD(cl_int, clReleaseMemObject, 1, (cl_mem))
FORWARD(cl_int, clReleaseProgram, 1, (cl_program))
FORWARD(cl_int, clRetainCommandQueue, 1, (cl_command_queue))
FORWARD(cl_int, clRetainContext, 1, (cl_context))
FORWARD(cl_int, clRetainDevice, 1, (cl_device_id))
FORWARD(cl_int, clRetainEvent, 1, (cl_event))
FORWARD(cl_int, clRetainMemObject, 1, (cl_mem))
FORWARD(cl_int, clSetEventCallback, 4, (cl_event, cl_int, EventCallback, void*))
FORWARD(cl_int, clSetKernelArg, 4, (cl_kernel, cl_uint, size_t, const void*))
FORWARD(void*, clEnqueueMapBuffer, 10,
        (cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint, const cl_event*,
         cl_event*, cl_int*))
FORWARD(cl_int, clEnqueueUnmapMemObject, 6,
        (cl_command_queue, cl_mem, void*, cl_uint, const cl_event*, cl_event*))
FORWARD(void*, clGetExtensionFunctionAddressForPlatform, 2, (cl_platform_id, const char*))
FORWARD(cl_int, clWaitForEvents, 2, (cl_uint, const cl_event*))
