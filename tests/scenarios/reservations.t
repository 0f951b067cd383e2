=== reservations ahead
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
admin scontrol create reservation ReservationName=r Nodes='n[1-2]' StartTime=now+2hours Duration=60 Users=user
submit long -t 180
submit wide -N 2 -t 180
submit short -N 2 -t 90
submit inside --reservation=r -t 30
reasons
end short
admin scontrol delete ReservationName=r
end inside
admin scontrol delete ReservationName=r
---
scontrol create reservation ReservationName=r Nodes=n[1-2] StartTime=now+2hours Duration=60 Users=user
submit long -t 180
  long RUNNING p n3 cpus=4
submit wide -N 2 -t 180
submit short -N 2 -t 90
  short RUNNING p n[1-2] cpus=4(x2)
submit inside --reservation=r -t 30
reasons: inside=Reservation wide=Resources
end short
scontrol delete ReservationName=r
delete_reservation ReservationName=r: Requested reservation is in use
end inside
scontrol delete ReservationName=r
  wide RUNNING p n[1-2] cpus=4(x2)

=== reservations under-way
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add qos booked Flags=RequiresReservation
add account a,b
add user user Account=a QOS=normal,booked
add user u1 Account=b
[script]
admin scontrol create reservation ReservationName=r Nodes='n[2-3]' StartTime=now Duration=600 Accounts=a
submit outside -N 2
submit waits
submit inside --reservation=r -q booked
submit second --reservation=r -N 2
submit stranger --reservation=r --uid=u1
submit unbooked -q booked
reasons
end inside
end outside
---
scontrol create reservation ReservationName=r Nodes=n[2-3] StartTime=now Duration=600 Accounts=a
submit outside -N 2
  outside RUNNING p n[1,4] cpus=4(x2)
submit waits
submit inside --reservation=r -q booked
  inside RUNNING p n2 cpus=4
submit second --reservation=r -N 2
submit stranger --reservation=r --uid=u1
stranger refused: Access denied to requested reservation
submit unbooked -q booked
unbooked refused: Invalid qos specification
reasons: second=Resources waits=Resources
end inside
  second RUNNING p n[2-3] cpus=4(x2)
end outside
  waits RUNNING p n1 cpus=4

=== reservations maintenance
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
began=$(now)
admin scontrol create reservation ReservationName=m Nodes=ALL StartTime=now+90 Duration=1 Users=root Flags=MAINT,IGNORE_JOBS
submit long -N 2
submit short -t 1
reasons
end short
pass_until $((began + 110)); settle
sinfo -h -o '%t %N'
submit during -t 1
reasons
wait_seconds 90
---
scontrol create reservation ReservationName=m Nodes=ALL StartTime=now+90 Duration=1 Users=root Flags=MAINT,IGNORE_JOBS
submit long -N 2
submit short -t 1
  short RUNNING p n1 cpus=4
reasons: long=ReqNodeNotAvail, Reserved for maintenance
end short
maint n[1-4]
submit during -t 1
reasons: during=ReqNodeNotAvail, Reserved for maintenance long=ReqNodeNotAvail, Reserved for maintenance
wait 90 s
  during RUNNING p n3 cpus=4
  long RUNNING p n[1-2] cpus=4(x2)

=== reservations recurring
[slurm.conf]
NodeName=n[1-2]
PartitionName=p Nodes=n[1-2] Default=YES OverSubscribe=EXCLUSIVE
[script]
admin scontrol create reservation ReservationName=r Nodes=n1 StartTime=now+20 Duration=1 Users=root Flags=DAILY
wait_seconds 120
scontrol -o show reservation | grep -o 'Flags=[^ ]*\|State=[^ ]*'
submit days -t 2-0
submit more-days -t 2-0
submit hours -t 600
---
scontrol create reservation ReservationName=r Nodes=n1 StartTime=now+20 Duration=1 Users=root Flags=DAILY
wait 120 s
Flags=DAILY,SPEC_NODES
State=INACTIVE
submit days -t 2-0
  days RUNNING p n2 cpus=4
submit more-days -t 2-0
submit hours -t 600
  hours RUNNING p n1 cpus=4

