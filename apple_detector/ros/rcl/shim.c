//go:build ros

#include "shim.h"

#include <string.h>

#include <rcl/logging_rosout.h>
#include <rcutils/logging.h>
#include <rmw/rmw.h>

void *call_getter(void *function) { return ((void *(*)(void))function)(); }

void call_destroyer(void *function, void *message) { ((void (*)(void *))function)(message); }

void log_text(int severity, const char *logger, const char *text) {
  static const rcutils_log_location_t nowhere = {"", "", 0}; // The /rosout handler needs one.
  rcutils_log(&nowhere, severity, logger, "%s", text);
}

#if __has_include(<rcl/type_hash.h>)

#include <type_description_interfaces/srv/get_type_description.h>

const bool describes_types = true;

rcl_ret_t start_rosout(rcl_node_t *node) {
  return rcl_logging_rosout_enabled() ? rcl_logging_rosout_init_publisher_for_node(node) : RCL_RET_OK;
}

rcl_ret_t stop_rosout(rcl_node_t *node) {
  return rcl_logging_rosout_enabled() ? rcl_logging_rosout_fini_publisher_for_node(node) : RCL_RET_OK;
}

rcl_ret_t start_type_descriptions(rcl_node_t *node, rcl_service_t *service) {
  return rcl_node_type_description_service_init(service, node);
}

rcl_ret_t describe_type(rcl_node_t *node, const void *request, void *response) {
  const rmw_request_id_t unused = {0};
  type_description_interfaces__srv__GetTypeDescription_Response__fini(response); // rcl initialises it.
  rcl_node_type_description_service_handle_request(node, &unused, request, response);
  return RCL_RET_OK;
}

#else // Humble, whose nodes manage /rosout themselves and describe no types.

const bool describes_types = false;

rcl_ret_t start_rosout(rcl_node_t *node) { return RCL_RET_OK; }
rcl_ret_t stop_rosout(rcl_node_t *node) { return RCL_RET_OK; }
rcl_ret_t start_type_descriptions(rcl_node_t *node, rcl_service_t *service) { return RCL_RET_UNSUPPORTED; }
rcl_ret_t describe_type(rcl_node_t *node, const void *request, void *response) { return RCL_RET_UNSUPPORTED; }

#endif

static rcl_serialized_message_t borrowed(uint8_t *data, size_t length) {
  return (rcl_serialized_message_t){data, length, length, rcl_get_default_allocator()};
}

rcl_ret_t publish(const rcl_publisher_t *publisher, uint8_t *data, size_t length) {
  rcl_serialized_message_t message = borrowed(data, length);
  return rcl_publish_serialized_message(publisher, &message, NULL);
}

rcl_ret_t deserialize(uint8_t *data, size_t length, const rosidl_message_type_support_t *type, void *message) {
  rcl_serialized_message_t serialized = borrowed(data, length);
  return rmw_deserialize(&serialized, type, message);
}

// A loan is an allocator with one block: the caller's buffer while that is large
// enough. So a frame goes from the middleware straight into Go's memory.
typedef struct {
  uint8_t *buffer;
  size_t capacity;
  written *out;
} loan;

static void *loan_reallocate(void *block, size_t size, void *state) {
  loan *l = state;
  if (!l->out->overflow && size <= l->capacity) return l->buffer;
  void *grown = realloc(l->out->overflow, size);
  if (!grown) return NULL;
  if (block && block == l->buffer) memcpy(grown, block, l->capacity);
  return l->out->overflow = grown;
}

static void *loan_allocate(size_t size, void *state) { return loan_reallocate(NULL, size, state); }

static void *loan_zero_allocate(size_t count, size_t size, void *state) {
  void *block = loan_allocate(count * size, state);
  return block ? memset(block, 0, count * size) : NULL;
}

static void loan_deallocate(void *block, void *state) {}

static rcl_serialized_message_t lent(loan *l) {
  rcl_allocator_t allocator = {loan_allocate, loan_deallocate, loan_reallocate, loan_zero_allocate, l};
  return (rcl_serialized_message_t){l->buffer, 0, l->capacity, allocator};
}

rcl_ret_t take(const rcl_subscription_t *subscription, rmw_message_info_t *info, uint8_t *buffer, size_t capacity, written *out) {
  loan l = {buffer, capacity, out};
  rcl_serialized_message_t message = lent(&l);
  rcl_ret_t ret = rcl_take_serialized_message(subscription, &message, info, NULL);
  out->length = message.buffer_length;
  return ret;
}

rcl_ret_t serialize(const void *message, const rosidl_message_type_support_t *type, uint8_t *buffer, size_t capacity, written *out) {
  loan l = {buffer, capacity, out};
  rcl_serialized_message_t serialized = lent(&l);
  rcl_ret_t ret = rmw_serialize(message, type, &serialized);
  out->length = serialized.buffer_length;
  return ret;
}
