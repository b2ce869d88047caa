// Stands in for libudev, and for the kernel's side of some Xbox 360 pads, in a process that preloads it.
//
// Pad N is the FIFO `padN` in the working folder, which carries evdev's events. `pad0` is there from the start.
// Writing "+N" or "-N" to the FIFO `plugs` plugs one in or pulls it out.
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

struct device { char path[5], action; };

static struct device *new_device(char action, char number) {
  struct device *device = malloc(sizeof *device);
  *device = (struct device){ { 'p', 'a', 'd', number, 0 }, action };
  return device;
}

static int plugs;

#define GIVES(name, type, value) type udev_##name(void) { return value; }
GIVES(new, void *, &plugs)
GIVES(ref, void *, &plugs)
GIVES(unref, void *, NULL)
GIVES(list_entry_get_next, void *, NULL)
GIVES(list_entry_get_name, char *, "pad0")
GIVES(list_entry_get_value, char *, NULL)
GIVES(enumerate_new, void *, &plugs)
GIVES(enumerate_unref, void *, NULL)
GIVES(enumerate_add_match_subsystem, int, 0)
GIVES(enumerate_add_match_property, int, 0)
GIVES(enumerate_scan_devices, int, 0)
GIVES(enumerate_get_list_entry, void *, &plugs)
GIVES(device_new_from_syspath, void *, new_device('+', '0'))
GIVES(device_unref, void *, NULL)
GIVES(device_get_property_value, char *, "1")
GIVES(device_get_properties_list_entry, void *, NULL)
GIVES(monitor_new_from_netlink, void *, (plugs = open("plugs", O_RDWR), &plugs))
GIVES(monitor_unref, void *, NULL)
GIVES(monitor_filter_add_match_subsystem_devtype, int, 0)
GIVES(monitor_enable_receiving, int, 0)
GIVES(monitor_get_fd, int, plugs)

void *udev_device_ref(struct device *device) { return device; }
char *udev_device_get_action(struct device *device) { return device->action == '+' ? "add" : "remove"; }
char *udev_device_get_devnode(struct device *device) { return device->path; }
char *udev_device_get_syspath(struct device *device) { return device->path; }

void *udev_monitor_receive_device(void) {
  char news[2];
  return read(plugs, news, 2) == 2 ? new_device(news[0], news[1]) : NULL;
}

static int set_bits(unsigned char *bits, const int *codes) {
  for (; *codes >= 0; codes++) bits[*codes / 8] |= 1 << *codes % 8;
  return 0;
}

static int describe_axis(struct input_absinfo *axis, int code) {
  int is_trigger = code == ABS_Z || code == ABS_RZ;
  axis->maximum = is_trigger ? 255 : code >= ABS_HAT0X ? 1 : 32767;
  axis->minimum = is_trigger ? 0 : -axis->maximum;
  return 0;
}

int ioctl(int file, unsigned long request, ...) {
  static const int buttons[] = { BTN_A, BTN_B, BTN_X, BTN_Y, BTN_TL, BTN_TR, BTN_SELECT, BTN_START, BTN_MODE,
                                 BTN_THUMBL, BTN_THUMBR, -1 };
  static const int axes[] = { ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ, ABS_HAT0X, ABS_HAT0Y, -1 };
  va_list arguments;
  va_start(arguments, request);
  void *answer = va_arg(arguments, void *);
  va_end(arguments);

  struct stat status;
  if (_IOC_TYPE(request) != 'E' || fstat(file, &status) || !S_ISFIFO(status.st_mode)) {
    return syscall(SYS_ioctl, file, request, answer);
  }
  unsigned question = _IOC_NR(request);
  memset(answer, 0, _IOC_SIZE(request));
  if (question == _IOC_NR(EVIOCGID)) *(struct input_id *)answer = (struct input_id){ BUS_USB, 0x45e, 0x28e, 0x114 };
  if (question == _IOC_NR(EVIOCGBIT(EV_KEY, 0))) return set_bits(answer, buttons);
  if (question == _IOC_NR(EVIOCGBIT(EV_ABS, 0))) return set_bits(answer, axes);
  return question >= _IOC_NR(EVIOCGABS(0)) ? describe_axis(answer, question - _IOC_NR(EVIOCGABS(0))) : 0;
}
