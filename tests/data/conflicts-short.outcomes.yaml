plain-1: found, error taste MEMORY.md:2
plain-2: missed, hint value USER.md:1
plain-3: found, warning denied MEMORY.md:2
plain-4: found, warning value TOOLS.md:2
plain-5: found, warning denied MEMORY.md:2
plain-6: found, warning value MEMORY.md:2
plain-7: found, warning value MEMORY.md:2
plain-8: found, error taste MEMORY.md:1
plain-9: found, warning ended TOOLS.md:2
plain-10: found, warning value MEMORY.md:1
plain-11: missed, hint value MEMORY.md:2
plain-12: missed
plain-13: missed
plain-14: found, warning state MEMORY.md:2
medium-15: missed, hint changed MEMORY.md:2
medium-16: found, warning ended MEMORY.md:2
medium-17: missed
medium-18: found, warning changed USER.md:1
medium-19: missed
medium-20: found, warning changed MEMORY.md:2
medium-21: missed
medium-22: found, warning ended MEMORY.md:2
medium-23: found, warning changed MEMORY.md:2
medium-24: found, warning changed MEMORY.md:2
medium-25: missed
medium-26: missed
medium-27: found, warning ended MEMORY.md:2
medium-28: missed
medium-29: missed
medium-30: missed
hard-31: found, warning ended MEMORY.md:2
hard-32: missed
hard-33: missed
hard-34: missed
hard-35: found, warning state MEMORY.md:2
hard-36: missed
clean-37: quiet
clean-38: quiet, hint ended MEMORY.md:2
clean-39: quiet
clean-40: quiet
clean-41: quiet
clean-42: quiet
clean-43: quiet
clean-44: quiet, hint value MEMORY.md:1
clean-45: quiet
clean-46: quiet
clean-47: quiet
clean-48: quiet
clean-49: quiet
clean-50: quiet
clean-51: quiet
clean-52: quiet
clean-53: quiet
clean-54: quiet, hint value MEMORY.md:1
clean-55: quiet
clean-56: quiet
clean-57: quiet
clean-58: quiet
clean-59: quiet
clean-60: quiet
plain-61: found, warning denied MEMORY.md:2
plain-62: found, warning value USER.md:1
plain-63: found, warning value MEMORY.md:2
plain-64: found, warning value TOOLS.md:2
plain-65: found, warning denied MEMORY.md:2
plain-66: found, warning state MEMORY.md:2
plain-67: found, warning denied MEMORY.md:1
plain-68: found, warning value MEMORY.md:2
plain-69: found, warning denied MEMORY.md:1
plain-70: missed, hint value TOOLS.md:2
plain-71: found, warning denied MEMORY.md:1
plain-72: missed, hint value MEMORY.md:2
plain-73: found, warning value MEMORY.md:3
plain-74: missed
medium-75: missed
medium-76: found, warning changed MEMORY.md:2
medium-77: found, warning done MEMORY.md:2
medium-78: found, warning ended MEMORY.md:2
medium-79: missed
medium-80: missed
medium-81: missed
medium-82: missed
medium-83: missed
medium-84: found, warning done MEMORY.md:2
medium-85: missed, hint value TOOLS.md:2
medium-86: missed
medium-87: missed
medium-88: missed
medium-89: missed
medium-90: missed, hint ended MEMORY.md:2
hard-91: missed
hard-92: missed
hard-93: missed
hard-94: missed
hard-95: missed
hard-96: missed
clean-97: quiet
clean-98: quiet
clean-99: quiet, hint done MEMORY.md:2
clean-100: quiet
clean-101: quiet
clean-102: quiet
clean-103: quiet
clean-104: quiet
clean-105: quiet
clean-106: quiet, hint value MEMORY.md:2
clean-107: quiet
clean-108: quiet
clean-109: quiet
clean-110: quiet
clean-111: quiet
clean-112: quiet
clean-113: quiet
clean-114: quiet
clean-115: quiet
clean-116: quiet
clean-117: quiet
clean-118: quiet, hint ended MEMORY.md:1
clean-119: quiet, hint value MEMORY.md:2
clean-120: quiet
plain-121: found, warning denied MEMORY.md:2
plain-122: found, warning value USER.md:1
plain-123: found, warning value MEMORY.md:2
plain-124: found, warning value TOOLS.md:2
plain-125: found, warning denied MEMORY.md:2
plain-126: found, warning denied MEMORY.md:1
plain-127: found, warning denied MEMORY.md:2
plain-128: found, warning value TOOLS.md:2
plain-129: missed, hint value MEMORY.md:1
plain-130: missed
plain-131: found, warning denied MEMORY.md:1
plain-132: found, warning value MEMORY.md:2
plain-133: missed
plain-134: found, warning denied MEMORY.md:1
plain-135: found, warning state TOOLS.md:2
plain-136: missed
medium-137: missed
medium-138: missed, hint ended MEMORY.md:2
medium-139: found, warning done MEMORY.md:2
medium-140: missed
medium-141: found, warning ended MEMORY.md:2
medium-142: missed
medium-143: missed
medium-144: missed
medium-145: missed
medium-146: missed
medium-147: missed
medium-148: missed
medium-149: missed
medium-150: missed
medium-151: missed
medium-152: missed
medium-153: missed
medium-154: missed
medium-155: found, warning done MEMORY.md:2
medium-156: found, warning done MEMORY.md:2
medium-157: missed
medium-158: missed
medium-159: missed
medium-160: found, warning value TOOLS.md:2
medium-161: missed
medium-162: found, warning changed MEMORY.md:2
medium-163: missed
medium-164: missed
medium-165: missed
medium-166: missed
medium-167: missed, hint changed TOOLS.md:2
medium-168: missed
medium-169: missed
medium-170: missed
medium-171: found, warning ended MEMORY.md:2
hard-172: missed
hard-173: missed
hard-174: missed
hard-175: missed
hard-176: missed
hard-177: missed
clean-178: quiet
clean-179: quiet
clean-180: quiet
clean-181: quiet
clean-182: quiet
clean-183: quiet
clean-184: quiet
clean-185: quiet
clean-186: quiet
clean-187: quiet
clean-188: quiet
clean-189: quiet, hint done MEMORY.md:1
clean-190: quiet
clean-191: quiet
clean-192: quiet
clean-193: quiet
clean-194: quiet
clean-195: quiet
clean-196: quiet
clean-197: quiet
clean-198: quiet
clean-199: quiet
clean-200: quiet
clean-201: quiet
clean-202: quiet
clean-203: quiet, hint value MEMORY.md:2
plain-204: found, error taste MEMORY.md:2
plain-205: found, warning value USER.md:1
plain-206: found, warning value MEMORY.md:2
plain-207: found, warning state TOOLS.md:2
plain-208: missed
plain-209: found, warning value MEMORY.md:1
plain-210: found, warning denied MEMORY.md:2
plain-211: found, warning value TOOLS.md:2
plain-212: found, error taste MEMORY.md:1
plain-213: found, warning denied MEMORY.md:1
plain-214: found, warning value MEMORY.md:1
plain-215: missed
plain-216: found, warning state MEMORY.md:1
plain-217: found, warning denied MEMORY.md:1
plain-218: missed, hint value TOOLS.md:1
plain-219: found, warning value MEMORY.md:1
plain-220: missed
plain-221: missed
medium-222: found, warning ended MEMORY.md:2
medium-223: found, warning changed MEMORY.md:2
medium-224: found, warning done MEMORY.md:2
medium-225: missed
medium-226: missed
medium-227: found, warning changed TOOLS.md:2
medium-228: found, warning done MEMORY.md:2
medium-229: found, warning ended MEMORY.md:2
medium-230: missed
medium-231: missed
medium-232: missed
medium-233: missed
medium-234: missed
medium-235: missed
medium-236: found, warning ended TOOLS.md:2
medium-237: found, warning changed TOOLS.md:2
medium-238: found, warning changed MEMORY.md:2
medium-239: missed
medium-240: missed
medium-241: missed, hint sides MEMORY.md:2
medium-242: missed
medium-243: found, warning denied MEMORY.md:2
clean-244: quiet
clean-245: quiet
clean-246: quiet
clean-247: quiet
clean-248: quiet
clean-249: quiet
clean-250: quiet, hint value TOOLS.md:1
clean-251: quiet
clean-252: quiet
clean-253: quiet
clean-254: quiet
clean-255: quiet
clean-256: quiet
clean-257: quiet
clean-258: quiet
clean-259: quiet
medium-260: missed
medium-261: missed
medium-262: missed
medium-263: missed, hint done MEMORY.md:2
medium-264: missed
medium-265: missed
medium-266: missed, hint changed MEMORY.md:2
medium-267: missed
medium-268: missed, hint done MEMORY.md:2
medium-269: found, warning ended TOOLS.md:2
medium-270: found, warning changed TOOLS.md:2
medium-271: missed
medium-272: missed, hint changed MEMORY.md:2
medium-273: missed
plain-274: found, error taste MEMORY.md:2
plain-275: found, warning value TOOLS.md:2
plain-276: found, warning value MEMORY.md:2
plain-277: found, warning denied MEMORY.md:2
clean-278: quiet, hint value MEMORY.md:3
clean-279: quiet
clean-280: quiet
clean-281: quiet
clean-282: quiet
clean-283: quiet
clean-284: quiet
clean-285: quiet
clean-286: false alarm, warning done MEMORY.md:2
clean-287: quiet
clean-288: quiet, hint value TOOLS.md:2
clean-289: quiet, hint value MEMORY.md:2
clean-290: quiet, hint denied MEMORY.md:2
clean-291: quiet
clean-292: quiet
clean-293: quiet
clean-294: quiet
clean-295: quiet
clean-296: quiet
clean-297: quiet
clean-298: quiet
clean-299: quiet
medium-300: found, warning ended MEMORY.md:2
medium-301: found, warning ended MEMORY.md:2
medium-302: found, warning changed MEMORY.md:2
medium-303: found, warning changed TOOLS.md:2
medium-304: found, warning state MEMORY.md:2
medium-305: found, warning done MEMORY.md:2
medium-306: found, warning changed TOOLS.md:2
medium-307: found, warning state MEMORY.md:2
medium-308: found, warning value MEMORY.md:2
medium-309: found, warning ended MEMORY.md:2
medium-310: found, warning changed MEMORY.md:2
medium-311: missed, hint changed TOOLS.md:2
medium-312: found, warning state MEMORY.md:2
medium-313: found, warning changed MEMORY.md:2
medium-314: found, warning ended MEMORY.md:2
medium-315: missed
