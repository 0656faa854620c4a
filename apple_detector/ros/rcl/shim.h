// What cgo cannot do by itself: call through pointers, variadic functions and
// macros, lend Go memory to rcl, and follow differences between distributions.
#include <dlfcn.h>
#include <stdlib.h>

#include <rcl/error_handling.h>
#include <rcl/graph.h>
#include <rcl/logging.h>
#include <rcl/rcl.h>
#include <rcl_yaml_param_parser/parser.h>

void *call_getter(void *function);
void call_destroyer(void *function, void *message);
void log_text(int severity, const char *logger, const char *text);

rcl_ret_t start_rosout(rcl_node_t *node);
rcl_ret_t stop_rosout(rcl_node_t *node);

extern const bool describes_types; // Whether the distribution has the next two.
rcl_ret_t start_type_descriptions(rcl_node_t *node, rcl_service_t *service);
rcl_ret_t describe_type(rcl_node_t *node, const void *request, void *response);

rcl_ret_t publish(const rcl_publisher_t *publisher, uint8_t *data, size_t length);
rcl_ret_t deserialize(uint8_t *data, size_t length, const rosidl_message_type_support_t *type, void *message);

// The next two write length bytes: to the caller's buffer if they fit, and
// otherwise to overflow, which the caller frees.
typedef struct {
  size_t length;
  void *overflow;
} written;

rcl_ret_t take(const rcl_subscription_t *subscription, rmw_message_info_t *info, uint8_t *buffer, size_t capacity, written *out);
rcl_ret_t serialize(const void *message, const rosidl_message_type_support_t *type, uint8_t *buffer, size_t capacity, written *out);
